"""Scores of owners against truth, and of a picture against its original."""
