"""Sizes of images, and the unit of length that does not depend on them."""

import numpy as np

from bownership.arrays import Array

Size = tuple[int, int]  # width, height

# Lengths are measured in units, so that no cue depends on resolution or aspect. Every image is
# this many square units large; a unit is one pixel at 480 x 320.
AREA_IN_UNITS = 480 * 320


def same_aspect(shape: tuple[int, ...], size: Size) -> bool:
    """Whether one could be the other, resized and rounded to whole pixels."""
    small, large = np.array(sorted([(shape[1], shape[0]), size], key=np.prod))
    if (small == large).any():  # one equal side means a crop or a pad, which shifts the borders
        return bool((small == large).all())
    return bool(((small - 0.99) / large).max() <= ((small + 0.99) / large).min())


def size_with_area(size: Size, area: int, smallest: int = 1) -> Size:
    """The size with about that area and the same aspect, but no side under `smallest`."""
    scale = np.sqrt(area / (size[0] * size[1]))
    width, height = np.clip(np.rint(scale * np.array(size)), smallest, area // smallest)
    return int(width), int(height)


def unit_of(pixels: Array) -> float:
    """Pixels per unit of length, in an (H, W) array."""
    return float(np.sqrt(pixels.size / AREA_IN_UNITS))
