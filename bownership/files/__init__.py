"""Decoding files, and writing them safely. Nothing here knows of regions or borders."""
