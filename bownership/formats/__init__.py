"""One module for each file format. Only this package knows users' files."""
