"""Readers for the masks that people have. `sources.locate_mask` picks the right one."""
