"""The few types that all parts share: an image with its regions, the result, and truth."""
