"""Recovers flat regions from a colour mask that was anti-aliased, resampled or saved as JPEG."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.colours import (
    EMPTY,
    JOIN_DISTANCES,
    as_bytes,
    fill,
    is_unexplained,
    unpack,
)
from bownership.geometry.growth import erode, neighbours
from bownership.geometry.noise import is_noisy, remove_noise
from bownership.geometry.ramps import is_resampled

FEWEST_BLENDS = 4  # colours


def remove_blends(colours: Array, lossy: bool, may_be_photo: bool = True) -> Array | None:
    """Snap (H, W) packed colours to the flat ones that a person sees; None if it has none.

    A clean mask comes back as it is, however alike its colours or thin its regions.
    """
    if min(colours.shape) < 8:
        return colours
    if lossy:
        return remove_noise(colours, may_be_photo)
    same_across, same_down = colours[:, 1:] == colours[:, :-1], colours[1:] == colours[:-1]
    # Without runs of one pixel there are no blends, which spares large clean masks the rest.
    lone = np.count_nonzero(~same_across[:, 1:] & ~same_across[:, :-1])
    lone += np.count_nonzero(~same_down[1:] & ~same_down[:-1])
    changes = same_across.size + same_down.size
    changes -= np.count_nonzero(same_across) + np.count_nonzero(same_down)
    if lone <= 0.2 * changes:
        return colours

    found, index, counts = np.unique(colours, return_inverse=True, return_counts=True)
    flat = erode(same_across[:-1] & same_across[1:] & same_down[:, :-1], 2)
    solid = np.bincount(index[1:-1, 1:-1][flat], minlength=len(found)) > 0
    if np.count_nonzero(~solid) < FEWEST_BLENDS:
        return colours
    if is_noisy(colours, same_across):
        return remove_noise(colours, may_be_photo)
    if counts[solid].sum() < colours.size / 4 or not is_resampled(as_bytes(colours)):
        return colours
    snapped = _snap_blended(colours, found, index, counts, solid)
    return None if may_be_photo and is_unexplained(colours, snapped) else snapped


def _snap_blended(colours: Array, found: Array, index: Array, counts: Array, solid: Array) -> Array:
    # A thin object has no solid patch, but it has many pixels of a colour that is no blend.
    keep = solid.copy()
    labels = fill(colours, np.where(keep[index], colours, EMPTY), JOIN_DISTANCES[-1:])
    pixels = np.flatnonzero(~keep[index])
    is_blend = _between(colours, labels, pixels) | _on_ramp(colours, pixels)
    stray = np.bincount(index.flat[pixels], ~is_blend, len(found))
    keep |= (stray >= 0.9 * counts) & (counts >= 12)
    if np.count_nonzero(~keep) < FEWEST_BLENDS:
        return colours
    return fill(colours, np.where(keep[index], colours, EMPTY), JOIN_DISTANCES)


def _on_ramp(colours: Array, pixels: Array) -> Array:
    """Whether each pixel's colour lies strictly between those of two opposite neighbours."""
    own, around = colours.flat[pixels], colours.reshape(-1)[neighbours(pixels, colours.shape)]
    steps = np.sign(unpack(around) - unpack(own)[:, None])
    is_monotone = (steps[:, 0::2] * steps[:, 1::2] <= 0).all(axis=0)
    return np.asarray((is_monotone & (around[0::2] != own) & (around[1::2] != own)).any(axis=0))


def _between(colours: Array, labels: Array, pixels: Array) -> Array:
    """Whether each pixel's colour lies within the range of the regions around it."""
    y, x = np.divmod(pixels, colours.shape[1])
    low = high = unpack(labels[y, x])
    for dy, dx in np.ndindex(3, 3):
        near_y = np.clip(y + 3 * (dy - 1), 0, colours.shape[0] - 1)
        near = unpack(labels[near_y, np.clip(x + 3 * (dx - 1), 0, colours.shape[1] - 1)])
        low, high = np.minimum(low, near), np.maximum(high, near)
    own, slack = unpack(colours[y, x]), (high - low) // 4 + 2
    return np.asarray(((own >= low - slack) & (own <= high + slack)).all(axis=0))
