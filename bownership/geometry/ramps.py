"""Finds the blends that resampling leaves between regions, and removes them from ids."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.growth import grow, wide_part
from bownership.geometry.sizes import unit_of

_LINES = 96  # sampled in each direction
_BLEND_UNITS = 2.5
_FEWEST_EDGES = 20
_BLENDED_SHARE = 0.4  # clean masks have under 0.2, and resampled ones over 0.6
_FEWEST_THIN = 12  # pixels of a thin object


def widest_blend(pixels: Array) -> int:
    """In pixels. What is at least this wide is a region."""
    return max(3, round(_BLEND_UNITS * unit_of(np.atleast_3d(pixels)[..., 0])))


def sampled_runs(pixels: Array) -> tuple[Array, Array, Array]:
    """The (N, C) value, length and line of each run, along some rows and columns of (H, W[, C])."""
    pixels = np.atleast_3d(pixels)
    values, lengths, lines = [], [], []
    for number, grid in enumerate((pixels, pixels.swapaxes(0, 1))):
        rows = np.ascontiguousarray(grid[:: max(1, len(grid) // _LINES)])
        starts = np.ones(rows.shape[:2], bool)
        starts[:, 1:] = (rows[:, 1:] != rows[:, :-1]).any(axis=2)
        places = np.flatnonzero(starts)
        values.append(rows[starts].astype(np.int64))
        lengths.append(np.diff(places, append=starts.size))
        lines.append(2 * (places // rows.shape[1]) + number)
    return np.concatenate(values), np.concatenate(lengths), np.concatenate(lines)


def blended_share(pixels: Array) -> float:
    """How often a line from one region to another passes a value between the two."""
    values, lengths, line = sampled_runs(pixels)
    is_long = lengths >= widest_blend(pixels)
    long = np.flatnonzero(is_long)
    one, other = values[long[:-1]], values[long[1:]]
    counts = (line[long[:-1]] == line[long[1:]]) & (np.abs(one - other).max(axis=1, initial=0) > 1)
    if counts.sum() < _FEWEST_EDGES:
        return 0.0
    short = np.flatnonzero(~is_long[long[0] : long[-1]]) + long[0]
    edge = np.searchsorted(long, short) - 1
    own, one, other = values[short], one[edge], other[edge]
    is_between = (np.sign(own - one) * np.sign(other - own) >= 0).all(axis=1)
    is_between &= (own != one).any(axis=1) & (own != other).any(axis=1)
    return float(np.mean(np.bincount(edge, is_between, len(counts))[counts] > 0))


def is_resampled(pixels: Array) -> bool:
    """For (H, W) ids or (H, W, 3) colours."""
    return blended_share(pixels) >= _BLENDED_SHARE


def flat_part(values: Array, size: int) -> Array:
    """The pixels that some square of that size, all of one value, covers."""
    corner = values[:-1, :-1]
    same = (corner == values[1:, :-1]) & (corner == values[:-1, 1:]) & (corner == values[1:, 1:])
    wide = np.pad(wide_part(same, size - 1), 1) if min(same.shape) >= size else np.pad(same, 1)
    return np.asarray(wide[1:, 1:] | wide[:-1, 1:] | wide[1:, :-1] | wide[:-1, :-1])


def remove_ramps(ids: Array) -> Array:
    """Each blended pixel joins the region beside it whose id is nearest. Thin objects stay."""
    solid = flat_part(ids, widest_blend(ids))
    if not solid.any():
        return ids
    filled = _filled(ids, ids, solid)
    pixels, cores = _thin_objects(ids, filled, np.flatnonzero(~solid), np.unique(ids[solid]))
    if not len(pixels):
        return filled
    seeds = ids.copy()
    seeds.flat[pixels], solid.flat[pixels] = cores, True
    return _filled(ids, seeds, solid)


def _thin_objects(ids: Array, filled: Array, pixels: Array, regions: Array) -> tuple[Array, Array]:
    """Those of the pixels that are no blend of the regions around them, and their true ids."""
    from scipy import ndimage  # slow to import, and clean masks never get here

    reach = 2 * widest_blend(ids) + 1
    own = ids.flat[pixels].astype(np.int64)
    least, most = (
        extreme(filled, reach).flat[pixels].astype(np.int64)
        for extreme in (ndimage.minimum_filter, ndimage.maximum_filter)
    )
    beyond = own - np.clip(own, least, most)
    # Some filters overshoot, and ring for a few pixels.
    is_thin = np.abs(beyond) > np.maximum((most - least) // 4, int(np.ptp(regions)) // 10)
    pixels, own, beyond = pixels[is_thin], own[is_thin], beyond[is_thin]
    inside = np.zeros(ids.shape, bool)
    inside.flat[pixels] = True
    piece = ndimage.label(inside, np.ones((3, 3)))[0].flat[pixels]
    # A thin object's own id is both common in it and far from its surroundings.
    pairs, pair = np.unique(np.column_stack([piece, own]), axis=0, return_inverse=True)
    by_votes, core = np.argsort(np.bincount(pair, beyond**2.0)), np.zeros(len(pixels) + 1, np.int64)
    core[pairs[by_votes, 0]] = pairs[by_votes, 1]
    core, areas = core[piece], np.bincount(piece)[piece]
    on_core = np.bincount(piece, own == core)[piece]
    # One that never reaches a plateau is a part of the next region in that direction.
    is_own = (on_core >= _FEWEST_THIN) & (on_core >= areas / 4)
    place = np.where(
        beyond > 0, np.searchsorted(regions, core), np.searchsorted(regions, core, "right") - 1
    )
    true = np.where(is_own, core, regions[np.clip(place, 0, len(regions) - 1)])
    kept = (areas >= _FEWEST_THIN) & (2 * np.abs(own - true) <= np.abs(own - beyond - true))
    return pixels[kept], true[kept]


def _filled(ids: Array, seeds: Array, solid: Array) -> Array:
    empty = int(ids.min()) - 1
    labels = seeds.astype(np.result_type(ids.dtype, np.int16), order="C")
    labels[~solid] = empty
    pixels = np.flatnonzero(~solid)
    # A region's own pointed corners join it first.
    for limit, rounds in ((0, widest_blend(ids) // 2), (np.inf, sum(ids.shape))):

        def cost(pixels: Array, beside: Array, limit: float = limit) -> Array:
            apart = np.abs(beside - ids.flat[pixels].astype(float))
            return np.where(apart <= limit, apart, np.inf)

        pixels = grow(labels, empty, pixels, rounds, cost)
    return labels.astype(ids.dtype)
