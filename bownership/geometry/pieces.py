"""The connected pieces of regions, found on their runs."""

import numpy as np
import scipy  # loads its parts when they are first used

from bownership.arrays import Array
from bownership.geometry.regions import Regions, find_regions


def without_specks(regions: Regions, least: float, thinnest: float = 0) -> Regions:
    """A small piece joins a neighbour, unless it is its region's largest.

    Small is under `least` pixels, or under `thinnest` for each pixel that it has on the frame.
    """
    touching = _touching_runs(regions)
    first, second = touching[:, regions.run_region[touching[0]] == regions.run_region[touching[1]]]
    links = scipy.sparse.coo_array(
        (np.ones(len(first), bool), (first, second)), (len(regions.run_start),) * 2
    )
    piece = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    area = np.bincount(piece, regions.run_length)
    region_of, largest = np.zeros(len(area), int), np.zeros(len(regions))
    region_of[piece] = regions.run_region
    np.maximum.at(largest, region_of, area)
    on_frame = np.bincount(piece[_frame_runs(regions)], minlength=len(area))
    is_speck = area < np.minimum(np.maximum(least, thinnest * on_frame), largest[region_of])
    if not is_speck.any():
        return regions
    speck, beside = piece[touching]
    while is_speck.any():
        joins = is_speck[speck] & ~is_speck[beside]
        region_of[speck[joins]], is_speck[speck[joins]] = region_of[beside[joins]], False
    painted = np.repeat(regions.ids[region_of[piece]], regions.run_length)
    return find_regions(painted.reshape(regions.mask.shape))


def _frame_runs(regions: Regions) -> Array:
    """The run at each pixel of the frame."""
    height, width = regions.mask.shape
    top, left = np.arange(width), np.arange(height) * width
    pixels = np.concatenate([top, top + left[-1], left, left + top[-1]])
    return np.searchsorted(regions.run_start, pixels, side="right") - 1


def _touching_runs(regions: Regions) -> Array:
    """(2, N), both ways round. If runs in two rows overlap, one starts in the overlap."""
    starts, width = regions.run_start, regions.mask.shape[1]
    pairs = []
    for step, valid in (
        (-1, starts % width > 0),
        (-width, starts >= width),
        (width, starts < regions.mask.size - width),
    ):
        runs = np.flatnonzero(valid)
        pairs.append([runs, np.searchsorted(starts, starts[runs] + step, side="right") - 1])
    one_way = np.hstack(pairs)
    return np.hstack([one_way, one_way[::-1]])
