"""The blockwise measure on 3 x 3 x 3 cubes: three rows, three columns and the three channels."""

from collections.abc import Callable
from functools import cache

import numpy as np

from bownership.arrays import Array

# The mean contrast, structure and quantisation error at which each part of the score reaches 0.
# They are about what JPEG quality 5 does to a photo. The three parts weigh the same.
LIMITS = np.array([5.0, 1.0, 180.0])


def components(rgb: Array) -> tuple[Array, Array, Array]:
    """For each cube: its standard deviation, its (3,) edge responses, and its distinct values."""
    planes = np.ascontiguousarray(np.moveaxis(rgb, 2, 0))
    short, wide = planes.astype(np.int16), planes.astype(np.int32)
    total, squares = (_filter(v, _sum, _sum, _sum) for v in (wide, wide * wide))
    contrast = np.sqrt((27 * squares - total * total).astype(np.float32)) / 27
    kernels = [[_laplace if axis == along else _smooth for axis in range(3)] for along in range(3)]
    edges = np.array([_filter(short, *kernel) for kernel in kernels], np.float32) / 16
    return contrast, edges, _distinct(planes).astype(np.float32)


def mean_errors(reference: Array, image: Array) -> Array:
    """The mean contrast, structure and quantisation error between two (H, W, 3) images."""
    (contrast, edges, distinct), theirs = components(reference), components(image)
    scale = np.maximum(1, contrast)
    errors = (
        (contrast - theirs[0]) ** 2 / scale,
        np.abs(edges - theirs[1]).sum(axis=0) / (3 * scale),
        (distinct - theirs[2]) ** 2,
    )
    return np.array([error.mean(dtype=float) for error in errors])


def score(errors: Array) -> float:
    """From 1, for no error, to 0."""
    return float(np.mean(1 - np.minimum(1, errors / LIMITS)))


def _distinct(planes: Array) -> Array:
    """Counts each value where it first occurs. Cubes overlap, so they share their comparisons."""

    @cache
    def unlike(down: int, across: int) -> Array:
        """(3, H, W) whether a value is in no channel of the pixel that far before it."""
        red, green, blue = np.roll(planes, (down, across), (1, 2))
        return np.asarray((planes != red) & (planes != green) & (planes != blue))

    first = np.ones(planes.shape, bool)
    first[1:] = planes[1:] != planes[0]
    first[2] &= planes[2] != planes[1]
    height, width = (length - 2 for length in planes.shape[1:])
    count, places = np.zeros((3, height, width), np.uint8), list(np.ndindex(3, 3))
    for number, (y, x) in enumerate(places):
        here = np.s_[:, y : y + height, x : x + width]
        is_new = first[here].copy()
        for row, column in places[:number]:
            is_new &= unlike(y - row, x - column)[here]
        count += is_new.view(np.uint8)
    return np.asarray(count.sum(axis=0, dtype=np.uint8))


def _filter(values: Array, *kernels: Callable[[Array, Array], Array]) -> Array:
    """Correlate (3, H, W) with one kernel of three along each axis, where it fits."""
    for axis, kernel in enumerate(kernels):
        turned = values.swapaxes(axis, 0)
        values = kernel(turned[1:-1], turned[:-2] + turned[2:]).swapaxes(0, axis)
    return np.asarray(values[0])


def _sum(middle: Array, ends: Array) -> Array:
    return np.asarray(middle + ends)


def _smooth(middle: Array, ends: Array) -> Array:
    return np.asarray(2 * middle + ends)


def _laplace(middle: Array, ends: Array) -> Array:
    return np.asarray(2 * middle - ends)
