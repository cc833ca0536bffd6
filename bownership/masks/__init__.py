"""One module for each format of mask. `formats.FORMATS` lists them."""
