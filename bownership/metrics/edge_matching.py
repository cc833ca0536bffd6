"""Matches one edge map with the truth, by the protocol of DOC and DOOBNet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial import KDTree

from bownership.arrays import Array

THRESHOLDS = np.arange(1, 100) / 100
# The columns of a table of counts. A right one also has its owner on the right side.
LABELLED, FOUND, FOUND_RIGHT, PREDICTED, TRUE, TRUE_RIGHT = range(6)
_REACH = 0.0075  # of the diagonal
_STEPS, _MISS = 100, 100  # whole costs to a pixel, and the cost of no match in reaches
_SMOOTHING, _FADE, _MARGIN = 4, 5, 1.01  # those of Dollár's non-maximum suppression
_TRUTH_SMOOTHING = 1.5  # pixels


@dataclass(frozen=True)
class TrueEdges:
    """One labelling."""

    pixels: Array  # (N, 2) the row and column of each on an owner's side
    toward: Array  # (N, 2) the way to the owner, down and across

    @classmethod
    def of(cls, signs: Array) -> TrueEdges:
        """From a map with 1 on the owner's side of a border, and -1 on the other."""
        owned, signs = signs > 0, signs.astype(np.float32)
        slopes = (ndimage.gaussian_filter(signs, _TRUTH_SMOOTHING, o) for o in ((1, 0), (0, 1)))
        return cls(np.argwhere(owned), np.column_stack([slope[owned] for slope in slopes]))


def count_matches(edge: Array, orientation: Array, truths: Sequence[TrueEdges]) -> Array:
    """(thresholds, 6). A predicted pixel is true if any labelling has it; recall sums them all."""
    pixels, strength = thinned(edge)
    angle = orientation[*pixels.T]
    toward = np.column_stack([-np.cos(angle), np.sin(angle)])
    levels = np.searchsorted(THRESHOLDS, strength, side="right")  # that each pixel reaches
    table = np.zeros((len(THRESHOLDS), 6), np.int64)
    table[:, PREDICTED] = np.bincount(levels, minlength=len(table) + 1)[:0:-1].cumsum()[::-1]
    table[:, LABELLED] = sum(len(truth.pixels) for truth in truths)
    tree, reach = KDTree(pixels), _REACH * np.hypot(*edge.shape)
    links = [_links(truth.pixels, tree, reach) for truth in truths]
    for level in range(len(table)):
        if level and table[level, PREDICTED] == table[level - 1, PREDICTED]:
            table[level] = table[level - 1]
            continue
        is_true, is_right = np.zeros((2, len(pixels)), bool)
        links = [each[:, levels[each[1]] > level] for each in links]
        for truth, each in zip(truths, links, strict=True):
            theirs, ours = _matched(each, round(_STEPS * _MISS * reach))
            agrees = np.vecdot(truth.toward[theirs], toward[ours]) > 0
            is_true[ours] = is_right[ours[agrees]] = True
            table[level, [FOUND, FOUND_RIGHT]] += len(ours), agrees.sum()
        table[level, [TRUE, TRUE_RIGHT]] = is_true.sum(), is_right.sum()
    return table


def thinned(edge: Array) -> tuple[Array, Array]:
    """The (N, 2) pixels that are the strongest across their edge, and their strength."""
    edge, tent = edge.astype(float), np.bartlett(2 * _SMOOTHING + 3)[1:-1]
    smooth = edge
    for axis in (0, 1):
        smooth = ndimage.convolve1d(smooth, tent / tent.sum(), axis)
    down, across = np.gradient(smooth)
    at = np.nonzero(edge >= THRESHOLDS[0])
    (yy, xy), xx = (each[at] for each in np.gradient(down)), np.gradient(across, axis=1)[at]
    normal = np.arctan(np.where(xy > 0, -yy, yy) / (xx + 1e-5))
    step = np.array([np.sin(normal), np.cos(normal)])
    beside = [ndimage.map_coordinates(edge, at + s, order=1, mode="nearest") for s in (step, -step)]
    pixels = np.transpose(at)[_MARGIN * edge[at] >= np.maximum(*beside)]
    from_frame = np.minimum(pixels, np.subtract(edge.shape, 1) - pixels)
    return pixels, edge[*pixels.T] * np.minimum(from_frame / _FADE, 1).prod(axis=1)


def _links(theirs: Array, ours: KDTree, reach: float) -> Array:
    """(3, N): each labelled pixel, each predicted one in its reach, and the cost of that match."""
    near = KDTree(theirs).sparse_distance_matrix(ours, reach, output_type="ndarray")
    return np.array([near["i"], near["j"], np.rint(_STEPS * near["v"]) + 1], np.int32)


def _matched(links: Array, miss: int) -> tuple[Array, Array]:
    """The cheapest one-to-one matching, where a pixel without a match costs `miss`."""
    if not links.size:
        return links[0], links[1]
    # The solver's time grows with its rows, so they are the fewer side, and only those in reach.
    sides = [np.unique(each, return_inverse=True) for each in links[:2]]
    turn = -1 if len(sides[1][0]) < len(sides[0][0]) else 1
    (rows, row), (columns, column) = sides[::turn]
    spare = np.arange(len(rows))
    costs = np.append(links[2], np.full(len(rows), float(miss)))
    graph = csr_array((costs, (np.append(row, spare), np.append(column, spare + len(columns)))))
    row, column = min_weight_full_bipartite_matching(graph)
    is_real = column < len(columns)
    theirs, ours = (rows[row[is_real]], columns[column[is_real]])[::turn]
    return theirs, ours
