"""Regions, borders, junctions and corners of a mask, as plain arrays."""
