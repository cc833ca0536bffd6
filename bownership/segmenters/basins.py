"""Cuts an edge map into watershed basins, and measures the cracks between them."""

import numpy as np

from bownership.arrays import Array
from bownership.detectors.contours import BOUNDARY, EDGE, smoothed
from bownership.segmenters.graph import RegionGraph, cracks, number_roots, pool_edges

# Columns of a region's sums. Each segmenter adds its own from EVIDENCE on.
AREA, ON_FRAME, EVIDENCE = 0, 1, slice(2, None)
# Columns of an edge's sums.
LENGTH, STRENGTH = range(2)


def cut_into_basins(contours: Array) -> tuple[Array, RegionGraph]:
    """The basin of each pixel of an edge model's maps, and the graph of the basins."""
    height = smoothed((contours[BOUNDARY] + contours[EDGE]) / 2)
    labels = _basins(height)
    count, ends = int(labels.max()) + 1, cracks(labels)
    frame = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    sums = [np.bincount(pixels, minlength=count) for pixels in (labels.ravel(), frame)]
    along = [np.ones(len(ends)), np.maximum(*height.ravel()[ends.T])]
    edges, edge_sums = pool_edges(labels.ravel()[ends], np.array(along, np.float32).T)
    return labels, RegionGraph(np.arange(count), np.array(sums, np.float32).T, edges, edge_sums)


def _basins(height: Array) -> Array:
    """Each pixel runs down to its lowest neighbour. Those that end in one pit are a basin."""
    # Packing the pixel's index under its height lets one minimum find both, and drains flat areas.
    index = np.arange(height.size, dtype=np.int32).reshape(height.shape)
    bits = height.size.bit_length()
    levels = (1 << (31 - bits)) - 1
    packed = (np.sqrt(height) * levels).astype(np.int32) << bits | index
    lowest = packed.copy()
    for near, far in (np.s_[1:, :-1], np.s_[:-1, 1:]):
        np.minimum(lowest[near], packed[far], out=lowest[near])
        np.minimum(lowest[:, near], packed[:, far], out=lowest[:, near])
    roots = number_roots((lowest & ((1 << bits) - 1)).ravel().astype(np.intp))
    return roots.reshape(height.shape)
