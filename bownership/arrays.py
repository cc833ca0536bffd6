"""Small helpers for arrays, most of which hold many variable-length groups end to end."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

_STRIP_VALUES = 1 << 15


def offsets_of(counts: Array) -> Array:
    """Where each group starts, and then the total: [2, 3] gives [0, 2, 5]."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def members(counts: Array) -> tuple[Array, Array]:
    """The group and the place in it of every item: [2, 1] gives [0, 0, 1] and [0, 1, 0]."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - offsets_of(counts)[group]


def group_means(group: Array, values: Array, count: int) -> Array:
    """The mean of `values` in each of `count` groups; 0 for an empty one."""
    sizes = np.maximum(np.bincount(group, minlength=count), 1)
    return np.bincount(group, values, count) / sizes


def window_sums(values: Array, group: Array, reach: int) -> Array:
    """Each row plus the `reach` rows on either side of it, as far as its group runs."""
    offsets, index = offsets_of(np.bincount(group)), np.arange(len(group))
    totals = np.insert(np.cumsum(values, axis=0, dtype=float), 0, 0, axis=0)
    ahead = np.minimum(index + 1 + reach, offsets[group + 1])
    return np.asarray(totals[ahead] - totals[np.maximum(index - reach, offsets[group])])


def by_strips(work: Callable[..., Array], *planes: Array) -> Array:
    """`work(*planes)`, a few rows at a time, so that its temporary arrays stay in the cache."""
    if (count := planes[0].size // _STRIP_VALUES) < 2:
        return work(*planes)
    rows, empty = -(-len(planes[0]) // count), work(*(plane[:0] for plane in planes))
    result = np.empty((len(planes[0]), *empty.shape[1:]), empty.dtype)
    for top in range(0, len(result), rows):
        result[top : top + rows] = work(*(plane[top : top + rows] for plane in planes))
    return result


def sigmoid(log_odds: Array) -> Array:
    probability: Array = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    return probability
