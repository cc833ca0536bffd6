"""Data folders: their layout, their labels, and importers of other people's."""
