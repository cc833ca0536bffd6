"""Colours packed into one number each, so that they compare as ids do."""

import numpy as np

from bownership.arrays import Array, by_strips
from bownership.geometry.growth import erode, grow

GREY = 0x010101  # packs a level of grey
EMPTY = -1
JOIN_DISTANCES = (24, 48, 96, np.inf)
_UNLIKE = ((24, 4), (5, 8))  # levels, throughout a square of that many pixels: detail, and shading
_MOST_UNEXPLAINED = 2.5  # pixels, for each pixel of border


def pack(rgb: Array) -> Array:
    """R + 256 G + 65536 B for (..., 3) colours."""

    def packed(rgb: Array) -> Array:
        ids = rgb[..., 2].astype(np.int32)
        for channel in (1, 0):
            ids <<= 8
            ids |= rgb[..., channel]
        return ids

    return by_strips(packed, rgb)


def unpack(ids: Array) -> Array:
    """(3, ...) red, green and blue."""
    return np.array([ids & 255, ids >> 8 & 255, ids >> 16 & 255], np.int16)


def distance(one: Array, other: Array) -> Array:
    """In the channel that differs most."""

    def farthest(one: Array, other: Array) -> Array:
        one, other = as_bytes(one), as_bytes(other)
        apart = np.maximum(one, other) - np.minimum(one, other)
        return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))

    return by_strips(farthest, *np.broadcast_arrays(one, other))


def as_bytes(colours: Array) -> Array:
    """(..., 4) red, green, blue and the rest. It is a view where it can be."""
    return np.ascontiguousarray(colours, "<i4")[..., None].view(np.uint8)


def distinct_colours(colours: Array) -> Array:
    """In order. Most pixels repeat the one before, and need no sorting."""
    return np.unique(np.append(colours[:, 0], colours[:, 1:][colours[:, 1:] != colours[:, :-1]]))


def replaced(colours: Array, found: Array, values: Array) -> Array:
    """Each pixel's one of `values`, which has one for each colour that is `found`."""
    table = np.empty(found[-1] + 1, values.dtype)
    table[found] = values
    return by_strips(table.take, colours)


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
