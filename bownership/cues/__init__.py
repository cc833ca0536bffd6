"""Numbers about borders, their sides, regions and junctions."""
