"""Closes open contours into regions."""

from collections import Counter, defaultdict

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet
from skimage.measure import label
from skimage.segmentation import watershed

from bownership.arrays import Array

_SHORTEST = 8  # cracks. Less than that is noise in the angles, at a tip or a junction


def close_contours(signs: Array) -> Array:
    """(H, W) ids from 1, for (K, H, W) maps with 1 on an edge and -1 on the pixels across from it.

    Pieces join across their widest openings first, and never across a contour. So each gap is
    closed where it is narrowest.
    """
    edge = (signs > 0).any(axis=0)
    if not edge.any():
        return np.ones(edge.shape, np.int32)
    room = ndimage.distance_transform_edt(~edge)
    pieces = watershed(-room, mask=~edge)
    # An edge belongs to its owner, so nothing reaches it from across. What is left is thin.
    reached = watershed(np.zeros(edge.shape), pieces, mask=edge | ~signs.any(axis=0))
    pieces = np.where(edge, reached, pieces)
    pieces = np.where(pieces, pieces, pieces.max() + label(pieces == 0, connectivity=1))
    pairs, width = np.column_stack(_neighbours(pieces)), np.minimum(*_neighbours(room))
    differ = pairs[:, 0] != pairs[:, 1]
    is_contour = np.any([np.multiply(*_neighbours(each)) < 0 for each in signs], axis=0)
    openings = np.flatnonzero(differ & (width > 0))
    widest_first = openings[np.argsort(-width[openings], kind="stable")]
    region = _joined(int(pieces.max()) + 1, pairs[widest_first], pairs[differ & is_contour])
    return np.asarray(label(region[pieces] + 1, connectivity=1), np.int32)


def _neighbours(values: Array) -> tuple[Array, Array]:
    """The values on the two sides of every crack."""
    return np.append(values[:-1], values[:, :-1]), np.append(values[1:], values[:, 1:])


def _joined(count: int, pairs: Array, contours: Array) -> Array:
    regions, between = DisjointSet(range(count)), defaultdict[int, Counter[int]](Counter)
    for first, second in contours.tolist():
        between[first][second] += 1
        between[second][first] += 1
    for pair in dict.fromkeys(map(tuple, pairs.tolist())):
        first, second = (regions[each] for each in pair)
        if between[first][second] < _SHORTEST and regions.merge(first, second):
            kept = regions[first]
            for other, length in between.pop(first + second - kept, Counter()).items():
                between[kept][other] += length
                between[other][kept] += length
    return np.array([regions[each] for each in range(count)])
