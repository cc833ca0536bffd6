"""A local page on which people correct regions and owners, to make training data."""
