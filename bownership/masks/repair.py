"""Closes the gaps, bands and margins that would destroy a mask's junctions."""

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.reading import EDITED, MaskOptions, Notes
from bownership.geometry import gaps
from bownership.geometry.pieces import without_specks
from bownership.geometry.regions import find_regions
from bownership.masks.region_map import RegionMap

_SPECK_AREA = 16  # square units


def repair(
    regions: RegionMap, photo: Image.Image | None, options: MaskOptions, notes: Notes
) -> Array:
    """The same array, if nothing is changed."""
    ids, void = regions.ids, regions.unlabelled
    if not options.repair or regions.kind == EDITED:
        return ids
    for band in regions.bands:
        if gaps.is_band(ids, band):
            ids, strips = gaps.close_gaps(ids, band, gaps.BAND_UNITS)
            notes.repaired["void bands"] += strips
            notes.voids.add(band)
    if void is None:
        return ids
    if options.first_rules:
        return gaps.close_gaps(ids, void)[0]
    ids, sides = gaps.close_margins(ids, void)
    notes.repaired["margins at the frame"] += sides
    closed, strips = gaps.close_gaps(ids, void, photo=photo)
    # Where only custom makes an id unlabelled, it may be a region like any other.
    may_be_region = strips and void not in regions.names and not sides and void not in closed
    if may_be_region and gaps.is_thin_region(ids, void, closed, strips):
        return ids
    notes.repaired["gaps"] += strips
    return _without_specks(closed, notes) if regions.is_speckled else closed


def _without_specks(ids: Array, notes: Notes) -> Array:
    found = find_regions(ids)
    clean = without_specks(found, _SPECK_AREA * found.unit**2).mask
    notes.repaired["pixels in specks"] += int(np.count_nonzero(clean != ids))
    return clean
