"""One module for each format of mask. `table.MASK_FORMATS` lists them."""
