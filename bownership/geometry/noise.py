"""Recovers flat regions from a mask that was saved as JPEG, or dithered."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.colours import (
    EMPTY,
    JOIN_DISTANCES,
    distance,
    distinct_colours,
    fill,
    is_unexplained,
    pack,
    replaced,
    unpack,
)
from bownership.geometry.growth import erode
from bownership.limits import MAX_REGIONS

_NOISE = 10  # levels by which compression moves a flat colour
_RINGING = 40  # and a colour near an edge
_PATCH = 24  # pixels. An even square wider than JPEG's blocks is no ringing
_MOST_COLOURS = 4000
_SMALLEST_CORE, _COUNTED_AT_ONCE = 6, 1 << 18  # pixels


def is_noisy(colours: Array, same_across: Array) -> bool:
    """Most changes of colour are too small to see, as in a JPEG that was saved again as PNG."""
    steps = unpack(colours[:, 1:][~same_across]) - unpack(colours[:, :-1][~same_across])
    return bool(steps.size > 3000 and np.mean(np.abs(steps).max(axis=0) <= _NOISE) > 0.6)


def remove_noise(colours: Array, may_be_photo: bool = True) -> Array | None:
    """Snap (H, W) packed colours to the flat ones that a person sees; None if it has none."""
    steps = _largest_steps(colours)
    seeds = _seeds(colours, steps)
    if seeds is None:
        return None
    empty = np.flatnonzero(seeds == EMPTY)
    flat = fill(colours, seeds, JOIN_DISTANCES)
    if may_be_photo and (is_unexplained(colours, flat) or _is_shaded(flat)):
        return None
    # A small region is all ringing, so it has no calm colour.
    missed = erode(distance(colours, flat) > _RINGING, 3) & erode(steps <= 2 * _NOISE, 2)
    if not (cores := _cores(colours, np.pad(missed, 1), flat)):
        return flat
    flat.flat[empty] = EMPTY
    np.put(flat, *cores)
    return fill(colours, flat, JOIN_DISTANCES)


def _largest_steps(colours: Array) -> Array:
    """(H - 1, W - 1) within each square of four pixels."""
    across, down = distance(colours[:, 1:], colours[:, :-1]), distance(colours[1:], colours[:-1])
    steps = np.maximum(across[:-1], across[1:])
    for side in (down[:, :-1], down[:, 1:]):
        np.maximum(steps, side, out=steps)
    return np.asarray(steps)


def _is_shaded(flat: Array) -> bool:
    """Shading falls into many bands, each only a little lighter than the next."""
    changes = flat[:, 1:] != flat[:, :-1]
    steps = distance(flat[:, 1:][changes], flat[:, :-1][changes])
    return bool(np.count_nonzero(steps < 2.5 * _NOISE) > max(len(steps) / 4, 4 * len(flat)))


def _seeds(colours: Array, steps: Array) -> Array | None:
    found, calm = distinct_colours(colours), erode(steps <= _NOISE, 2)
    votes = np.zeros(len(found), np.int64)
    for rows in np.array_split(np.arange(len(calm)), 1 + calm.size // _COUNTED_AT_ONCE):
        seen, counts = np.unique(colours[rows + 1, 1:-1][calm[rows]], return_counts=True)
        votes[np.searchsorted(found, seen)] += counts
    patches = erode(steps == 0, _PATCH)[::4, ::4]
    in_patches = colours[::4, ::4][: len(patches), : patches.shape[1]][patches]
    is_solid = (votes > colours.size / 500) | np.isin(found, in_patches)
    palette, shades = _choose_palette(unpack(found), votes, is_solid)
    if votes[shades >= 0].sum() < 0.8 * calm.sum() or not palette:
        return None
    seeds = replaced(colours, found, np.where(shades >= 0, found[shades], EMPTY))
    agree = seeds[1:, 1:] == seeds[:-1, :-1]
    agree &= seeds[1:, 1:] == seeds[:-1, 1:]
    agree &= seeds[1:, 1:] == seeds[1:, :-1]
    np.putmask(seeds, ~np.pad(erode(agree, 2), 1), EMPTY)
    return seeds if (seeds != EMPTY).any() else None


def _cores(colours: Array, missed: Array, flat: Array) -> tuple[Array, Array] | None:
    """The `missed` pixels, each with its piece's mean colour, or a known one near that."""
    if not missed.any():
        return None
    from scipy import ndimage  # slow to import, and clean masks never get here

    piece = ndimage.label(missed)[0][missed]
    areas = np.bincount(piece, minlength=1)
    cores = np.flatnonzero(areas >= _SMALLEST_CORE)
    if not len(cores):
        return None
    means = [
        np.bincount(piece, channel)[cores] / areas[cores] for channel in unpack(colours[missed])
    ]
    known, of_piece = distinct_colours(flat), np.full(len(areas), EMPTY)
    own = pack(np.column_stack(means).astype(np.uint8))
    for place in np.argsort(-areas[cores], kind="stable")[:_MOST_COLOURS]:
        apart = distance(known, own[place])
        known = known if apart.min() <= _RINGING else np.append(known, own[place])
        of_piece[cores[place]] = known[distance(known, own[place]).argmin()]
    return np.flatnonzero(missed), of_piece[piece]


def _choose_palette(rgb: Array, votes: Array, is_solid: Array) -> tuple[list[int], Array]:
    """The commonest calm colours that stand apart, and the one (or -1) that each colour is near."""
    palette: list[int] = []
    shades, distance = np.full(len(votes), -1), np.full(len(votes), 255)
    for colour in np.argsort(-votes, kind="stable")[:_MOST_COLOURS].tolist():
        if votes[colour] < 3 or len(palette) == MAX_REGIONS:
            break
        if distance[colour] > (_NOISE if is_solid[colour] else _RINGING):
            palette.append(colour)
            apart = np.abs(rgb - rgb[:, colour, None]).max(axis=0)
            shades[apart < distance] = colour
            distance = np.minimum(distance, apart)
    return palette, np.where(distance <= 2 * _NOISE, shades, -1)
