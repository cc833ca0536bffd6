"""From a photo to regions. `table.SEGMENTERS` lists the ways."""
