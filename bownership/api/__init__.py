"""The public functions. They take paths or arrays, and join files to models."""
