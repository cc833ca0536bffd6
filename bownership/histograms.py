"""Histograms and local binary patterns of whole pictures and regions."""

import numpy as np

from bownership.arrays import Array

_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))


def histogram(bins: Array, count: int, weights: Array | None = None) -> Array:
    """The share of the values, or of their weight, in each of `count` bins."""
    totals = np.bincount(bins.ravel(), None if weights is None else weights.ravel(), count)
    return np.asarray(totals / max(totals.sum(), 1e-9))


def hue_bins(colour: Array) -> Array:
    """One of 25 bins for each of (3, ...) opponent colours, finer near grey."""
    steps = np.arcsinh(12 * colour[1:] / (colour[0] + 0.3))
    red, yellow = np.clip(0.8 * steps + 2.5, 0, 4).astype(np.intp)
    return np.asarray(5 * red + yellow)


def local_patterns(grey: Array, margin: int = 0) -> Array:
    """(H - 2, W - 2): a bit for each neighbour that is at least `margin` brighter than the pixel.

    scikit-image's version interpolates a circle, and takes over ten times as long.
    """
    values = grey.astype(np.int16)
    centre = values[1:-1, 1:-1] + margin
    codes = np.zeros(centre.shape, np.uint8)
    for y, x in _RING:
        codes += codes
        codes += values[y : y + len(centre), x : x + centre.shape[1]] >= centre
    return codes
