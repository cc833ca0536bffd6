"""Recovers flat regions from a mask that was saved as JPEG, or dithered."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.colours import (
    EMPTY,
    JOIN_DISTANCES,
    distance,
    fill,
    is_unexplained,
    pack,
    unpack,
)
from bownership.geometry.growth import erode
from bownership.limits import MAX_REGIONS

_NOISE = 10  # levels by which compression moves a flat colour
_RINGING = 40  # and a colour near an edge
_MOST_COLOURS = 4000
_SMALLEST_CORE = 6  # pixels


def is_noisy(colours: Array, same_across: Array) -> bool:
    """Most changes of colour are too small to see, as in a JPEG that was saved again as PNG."""
    steps = unpack(colours[:, 1:][~same_across]) - unpack(colours[:, :-1][~same_across])
    return bool(steps.size > 3000 and np.mean(np.abs(steps).max(axis=0) <= _NOISE) > 0.6)


def remove_noise(colours: Array, may_be_photo: bool = True) -> Array | None:
    """Snap (H, W) packed colours to the flat ones that a person sees; None if it has none."""
    across, down = distance(colours[:, 1:], colours[:, :-1]), distance(colours[1:], colours[:-1])
    steps = np.maximum.reduce([across[:-1], across[1:], down[:, :-1], down[:, 1:]])
    seeds = _seeds(colours, erode(steps <= _NOISE, 2))
    if seeds is None:
        return None
    flat = fill(colours, seeds.copy(), JOIN_DISTANCES)
    if may_be_photo and (is_unexplained(colours, flat) or _is_shaded(flat)):
        return None
    # A small region is all ringing, so it has no calm colour.
    missed = erode(distance(colours, flat) > _RINGING, 3) & erode(steps <= 2 * _NOISE, 2)
    if not _add_cores(seeds, colours, np.pad(missed, 1)):
        return flat
    return fill(colours, seeds, JOIN_DISTANCES)


def _is_shaded(flat: Array) -> bool:
    """Shading falls into many bands, each only a little lighter than the next."""
    changes = flat[:, 1:] != flat[:, :-1]
    steps = distance(flat[:, 1:][changes], flat[:, :-1][changes])
    return bool(np.count_nonzero(steps < 2.5 * _NOISE) > max(len(steps) / 4, 4 * len(flat)))


def _seeds(colours: Array, calm: Array) -> Array | None:
    found, index = np.unique(colours, return_inverse=True)
    votes = np.bincount(index[1:-1, 1:-1][calm], minlength=len(found))
    palette, shades = _choose_palette(unpack(found), votes, colours.size)
    if votes[shades >= 0].sum() < 0.8 * calm.sum() or not palette:
        return None
    nearest = np.where(shades >= 0, found[shades], EMPTY)[index]
    agree = (nearest[1:] == nearest[:-1])[:, 1:] & (nearest[:, 1:] == nearest[:, :-1])[1:]
    agree &= nearest[1:, 1:] == nearest[:-1, :-1]
    seeds = np.where(np.pad(erode(agree, 2), 1), nearest, EMPTY)
    return seeds if (seeds != EMPTY).any() else None


def _add_cores(seeds: Array, colours: Array, missed: Array) -> bool:
    """Seed each piece of `missed` with its mean colour, or a known one that is near that."""
    from scipy import ndimage  # slow to import, and clean masks never get here

    piece = ndimage.label(missed)[0][missed]
    areas = np.bincount(piece, minlength=1)
    cores = np.flatnonzero(areas >= _SMALLEST_CORE)
    if not len(cores):
        return False
    means = [
        np.bincount(piece, channel)[cores] / areas[cores] for channel in unpack(colours[missed])
    ]
    known, of_piece = np.unique(seeds[seeds != EMPTY]), np.full(len(areas), EMPTY)
    own = pack(np.column_stack(means).astype(np.uint8))
    for place in np.argsort(-areas[cores], kind="stable")[:_MOST_COLOURS]:
        apart = distance(known, own[place])
        known = known if apart.min() <= _RINGING else np.append(known, own[place])
        of_piece[cores[place]] = known[distance(known, own[place]).argmin()]
    seeds[missed] = of_piece[piece]
    return True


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
