"""One binary mask for each object: an array, a list, or the pages of a TIFF."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import as_array
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size, same_aspect
from bownership.masks import shapes
from bownership.masks.format import Objects, Shape, checked_size

KIND = "a stack of masks"


def from_stack(masks: Sequence[Any] | Array) -> Objects:
    """(N, H, W). They are numbered from 1."""
    return from_readers({n: partial(as_array, mask) for n, mask in enumerate(masks, 1)})


def from_readers(masks: dict[int, Callable[[], Array]]) -> Objects:
    """By id. Each is read only when it is drawn."""
    first = _plane(next(iter(masks.values()))()) if masks else np.zeros(0)
    if first.ndim != 2:
        raise InputError("holds no masks of shape (H, W)")
    found = [Shape(number, partial(_draw, number, read)) for number, read in masks.items()]
    return Objects(KIND, found, checked_size(*first.shape[::-1]), has_pixels=True)


def planes_first(values: Array, photo_size: Size | None) -> Array:
    """(N, H, W) from either that or (H, W, N)."""
    choices = [values, np.moveaxis(values, 2, 0)]
    fitting = [c for c in choices if photo_size and same_aspect(c.shape[1:], photo_size)]
    if len(fitting) == 1:
        return fitting[0]
    if min(len(values), values.shape[2]) <= 4:
        return min(choices, key=len)
    # A pixel is like the next one, and a mask is not.
    return max(choices, key=lambda c: np.mean(c[1:, ::3, ::3] != c[:-1, ::3, ::3]))


def _plane(mask: Array) -> Array:
    return mask[0] if mask.ndim == 3 and len(mask) == 1 else mask


def _draw(number: int, read: Callable[[], Array], size: Size) -> list[Cutout]:
    mask = _plane(read())
    inside = mask if mask.dtype == bool else mask != 0
    if mask.dtype != bool and np.count_nonzero(inside & (mask != mask.max())):
        if mask.dtype.kind != "f" or not 0 <= mask.min() <= mask.max() <= 1:
            raise InputError(
                f"mask {number} has values from {mask.min():.3g} to {mask.max():.3g}, and should "
                "be binary or probabilities; from scores for each class, take the argmax"
            )
        inside = mask > 0.5
    return shapes.cropped(inside, size)
