"""Pages, charts, and tables for the terminal."""
