"""One module for each export. `formats.EXPORTS` lists them."""
