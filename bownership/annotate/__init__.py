"""A local page on which people correct owners, to make training data."""
