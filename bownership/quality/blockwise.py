"""The blockwise measure on 3 x 3 x 3 cubes: three rows, three columns and the three channels."""

import numpy as np

from bownership.arrays import Array

# The mean contrast, structure and quantisation error at which each part of the score reaches 0.
# They are about what JPEG quality 5 does to a photo. The three parts weigh the same.
LIMITS = np.array([5.0, 1.0, 180.0])
_LAPLACE, _SMOOTH = (-1, 2, -1), (1, 2, 1)


def components(rgb: Array) -> tuple[Array, Array, Array]:
    """For each cube: its standard deviation, its (3,) edge responses, and its distinct values."""
    planes = np.ascontiguousarray(np.moveaxis(rgb, 2, 0))
    values = planes.astype(np.int32)
    total, squares = (
        _filter(v, (1, 1, 1), (1, 1, 1), (1, 1, 1)) for v in (values, values * values)
    )
    contrast = np.sqrt((27 * squares - total * total).astype(np.float32)) / 27
    kernels = [[_LAPLACE if axis == along else _SMOOTH for axis in range(3)] for along in range(3)]
    edges = np.array([_filter(values, *kernel) for kernel in kernels], np.float32) / 16
    height, width = contrast.shape
    cube = [planes[c, y : y + height, x : x + width] for c, y, x in np.ndindex(3, 3, 3)]
    distinct = np.ones((height, width), np.uint8)
    for index in range(1, len(cube)):
        is_new = cube[index] != cube[0]
        for earlier in cube[1:index]:
            is_new &= cube[index] != earlier
        distinct += is_new
    return contrast, edges, distinct.astype(np.float32)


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


def _filter(values: Array, *kernels: tuple[int, ...]) -> Array:
    """Correlate (3, H, W) with one kernel of three along each axis, where it fits."""
    for axis, (first, middle, last) in enumerate(kernels):
        turned = np.moveaxis(values, axis, 0)
        values = np.moveaxis(
            first * turned[:-2] + middle * turned[1:-1] + last * turned[2:], 0, axis
        )
    return np.asarray(values[0])
