"""Recovers flat regions from a colour mask that was anti-aliased, resampled or saved as JPEG."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.growth import erode, grow, neighbours
from bownership.limits import MAX_REGIONS

_EMPTY = -1
_FEWEST_BLENDS = 4
_NOISE = 10  # levels by which compression moves a flat colour
_RINGING = 40  # and a colour near an edge
_MOST_COLOURS = 4000
_JOIN_DISTANCES = (24, 48, 96, np.inf)


def pack(rgb: Array) -> Array:
    """R + 256 G + 65536 B for (..., 3) colours."""
    ids = rgb[..., 2].astype(np.int32)
    for channel in (1, 0):
        ids <<= 8
        ids |= rgb[..., channel]
    return ids


def unpack(ids: Array) -> Array:
    """(3, ...) red, green and blue."""
    return np.array([ids & 255, ids >> 8 & 255, ids >> 16 & 255], np.int16)


def remove_blends(colours: Array, lossy: bool) -> Array | None:
    """Snap (H, W) packed colours to the flat ones that a person sees; None if it has none.

    A clean mask comes back as it is, however alike its colours or thin its regions.
    """
    if min(colours.shape) < 8:
        return colours
    same_across, same_down = colours[:, 1:] == colours[:, :-1], colours[1:] == colours[:-1]
    # Without runs of one pixel there are no blends, which spares large clean masks the rest.
    lone = np.count_nonzero(~same_across[:, 1:] & ~same_across[:, :-1])
    lone += np.count_nonzero(~same_down[1:] & ~same_down[:-1])
    changes = same_across.size + same_down.size
    changes -= np.count_nonzero(same_across) + np.count_nonzero(same_down)
    if not lossy and lone <= 0.2 * changes:
        return colours

    found, index, counts = np.unique(colours, return_inverse=True, return_counts=True)
    flat = erode(same_across[:-1] & same_across[1:] & same_down[:, :-1], 2)
    solid = np.bincount(index[1:-1, 1:-1][flat], minlength=len(found)) > 0
    if not lossy and np.count_nonzero(~solid) < _FEWEST_BLENDS:
        return colours
    if lossy or _is_noisy(colours, same_across):
        return _snap_noisy(colours, found, index)
    if counts[solid].sum() < colours.size / 4:
        return colours
    return _snap_blended(colours, found, index, counts, solid)


def _is_noisy(colours: Array, same_across: Array) -> bool:
    """Most changes of colour are too small to see, as in a JPEG that was saved again as PNG."""
    steps = unpack(colours[:, 1:][~same_across]) - unpack(colours[:, :-1][~same_across])
    return bool(steps.size > 3000 and np.mean(np.abs(steps).max(axis=0) <= _NOISE) > 0.6)


def _snap_blended(colours: Array, found: Array, index: Array, counts: Array, solid: Array) -> Array:
    # A thin object has no solid patch, but it has many pixels of a colour that is no blend.
    keep = solid.copy()
    labels = _fill(colours, np.where(keep[index], colours, _EMPTY), _JOIN_DISTANCES[-1:])
    pixels = np.flatnonzero(~keep[index])
    is_blend = _between(colours, labels, pixels) | _on_ramp(colours, pixels)
    stray = np.bincount(index.flat[pixels], ~is_blend, len(found))
    keep |= (stray >= 0.9 * counts) & (counts >= 12)
    if np.count_nonzero(~keep) < _FEWEST_BLENDS:
        return colours
    return _fill(colours, np.where(keep[index], colours, _EMPTY), _JOIN_DISTANCES)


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


def _snap_noisy(colours: Array, found: Array, index: Array) -> Array | None:
    rgb = unpack(colours)
    calm_across = np.abs(rgb[:, :, 1:] - rgb[:, :, :-1]).max(axis=0) <= _NOISE
    calm_down = np.abs(rgb[:, 1:] - rgb[:, :-1]).max(axis=0) <= _NOISE
    calm = erode(calm_across[:-1] & calm_across[1:] & calm_down[:, :-1] & calm_down[:, 1:], 2)
    votes = np.bincount(index[1:-1, 1:-1][calm], minlength=len(found))
    palette, shades = _choose_palette(unpack(found), votes, colours.size)
    if votes[palette].sum() < 0.25 * calm.sum() or not palette:
        return None
    nearest = np.where(shades >= 0, found[shades], _EMPTY)[index]
    agree = (nearest[1:] == nearest[:-1])[:, 1:] & (nearest[:, 1:] == nearest[:, :-1])[1:]
    agree &= nearest[1:, 1:] == nearest[:-1, :-1]
    seeds = np.where(np.pad(erode(agree, 2), 1), nearest, _EMPTY)
    return _fill(colours, seeds, _JOIN_DISTANCES) if (seeds != _EMPTY).any() else None


def _choose_palette(rgb: Array, votes: Array, area: int) -> tuple[list[int], Array]:
    """The commonest calm colours that stand apart, and the one (or -1) that each colour is near."""
    palette: list[int] = []
    shades, distance = np.full(len(votes), -1), np.full(len(votes), 255)
    for colour in np.argsort(-votes, kind="stable")[:_MOST_COLOURS].tolist():
        if votes[colour] < 3 or len(palette) == MAX_REGIONS:
            break
        if distance[colour] > (_NOISE if votes[colour] > area / 500 else _RINGING):
            palette.append(colour)
            apart = np.abs(rgb - rgb[:, colour, None]).max(axis=0)
            shades[apart < distance] = colour
            distance = np.minimum(distance, apart)
    return palette, np.where(distance <= 2 * _NOISE, shades, -1)


def _fill(colours: Array, labels: Array, limits: tuple[float, ...]) -> Array:
    """Join each empty pixel to the neighbouring region nearest in colour, the closest first."""
    pixels = np.flatnonzero(labels == _EMPTY)
    for limit in limits:

        def cost(pixels: Array, beside: Array, limit: float = limit) -> Array:
            apart = np.abs(unpack(beside) - unpack(colours.flat[pixels])[:, None]).sum(axis=0)
            return np.where(apart <= limit, apart, np.float32(np.inf))

        pixels = grow(labels, _EMPTY, pixels, 8 if limit < np.inf else sum(colours.shape), cost)
    return labels
