"""One module for each export. `table.EXPORTS` lists them."""
