"""Tells a photo from a mask."""

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.geometry.colours import distance

SMALLEST_JUDGED = 64 * 64  # pixels. In a smaller picture, anything may be a region
_FEW_VALUES = 32
_FEWEST_CHANGES = 500  # on the sampled rows
_DITHER = 2  # levels
_NO_FLAT_REGIONS = "looks like a photo, with no flat regions; if it is a mask, set its `mask_kind=`"


class NotAMaskError(InputError):
    def __init__(self, cause: str = _NO_FLAT_REGIONS) -> None:
        super().__init__(cause)


def flatness(pixels: Array) -> float:
    """The share of pixels that equal their neighbour, on a sample of rows."""
    rows = np.atleast_3d(_some_rows(pixels))
    return float((rows[:, 1:] == rows[:, :-1]).all(axis=2).mean()) if rows.shape[1] > 1 else 1.0


def refuse_busy(ids: Array, lossy: bool, has_palette: bool = False) -> None:
    """For (H, W) greys, or int32 packed colours. A photo may have a plain backdrop."""
    rows = _some_rows(ids)
    left, right = rows[:, :-1], rows[:, 1:]
    changes = left != right
    if ids.size <= SMALLEST_JUDGED or changes.sum() < _FEWEST_CHANGES:
        return
    values, counts = np.unique(rows, return_counts=True)
    in_front = changes[left != values[counts.argmax()]]
    # The fewer values that a photo can have, the more often neighbours are equal.
    is_colour = ids.dtype == np.int32
    most = 0.65 if is_colour else 0.3 if has_palette else 0.5
    is_busy = changes.mean() > 0.8 if lossy else in_front.size and in_front.mean() > most
    is_busy = is_busy and len(values) > _FEW_VALUES * (2 if is_colour else 1)
    is_dithered = is_colour and np.mean(distance(left, right)[changes] <= _DITHER) > 0.9
    if is_busy and not is_dithered:
        raise NotAMaskError


def is_cut_out(colours: Array, opaque: Array) -> bool:
    """Whether the opaque part of (H, W) packed colours is a photo."""
    step = max(1, len(colours) // 128)
    rows, inside = colours[::step], opaque[::step]
    pairs = inside[:, 1:] & inside[:, :-1]
    changes = pairs & (rows[:, 1:] != rows[:, :-1])
    return bool(changes.sum() > 0.3 * pairs.sum()) and len(np.unique(rows[inside])) > _FEW_VALUES


def _some_rows(pixels: Array) -> Array:
    return pixels[:: max(1, len(pixels) // 32)]
