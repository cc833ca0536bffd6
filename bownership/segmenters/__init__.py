"""From a photo to regions. `methods.SEGMENTERS` lists the ways."""
