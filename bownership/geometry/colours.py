"""Colours packed into one number each, so that they compare as ids do."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.growth import erode, grow

GREY = 0x010101  # packs a level of grey
EMPTY = -1
JOIN_DISTANCES = (24, 48, 96, np.inf)
_UNLIKE = ((24, 4), (5, 8))  # levels, throughout a square of that many pixels: detail, and shading
_MOST_UNEXPLAINED = 2.5  # pixels, for each pixel of border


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


def distance(one: Array, other: Array) -> Array:
    """In the channel that differs most."""
    apart = (np.abs((one >> n & 255) - (other >> n & 255)).astype(np.uint8) for n in (0, 8, 16))
    return np.asarray(np.maximum.reduce(list(apart)))


def is_unexplained(colours: Array, flat: Array) -> bool:
    """Whether much of a picture is far from its flat colours. A mask is only so along borders."""
    borders = np.count_nonzero(flat[1:] != flat[:-1]) + np.count_nonzero(
        flat[:, 1:] != flat[:, :-1]
    )
    apart = distance(colours, flat)
    far = max(np.count_nonzero(erode(apart > levels, side)) for levels, side in _UNLIKE)
    return bool(far > _MOST_UNEXPLAINED * borders)


def fill(colours: Array, labels: Array, limits: tuple[float, ...]) -> Array:
    """Join each empty pixel to the neighbouring region nearest in colour, the closest first."""
    pixels = np.flatnonzero(labels == EMPTY)
    for limit in limits:

        def cost(pixels: Array, beside: Array, limit: float = limit) -> Array:
            apart = np.abs(unpack(beside) - unpack(colours.flat[pixels])[:, None]).sum(axis=0)
            return np.where(apart <= limit, apart, np.float32(np.inf))

        pixels = grow(labels, EMPTY, pixels, 8 if limit < np.inf else sum(colours.shape), cost)
    return labels
