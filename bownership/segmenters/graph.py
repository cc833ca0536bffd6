"""A graph of neighbouring regions whose statistics add up when regions merge."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from bownership.arrays import Array


@dataclass(frozen=True)
class RegionGraph:
    region_of: Array  # (superpixels,) the region that each superpixel is now part of
    sums: Array  # (R, S) totals over each region
    edges: Array  # (E, 2) neighbouring regions, the lower first
    edge_sums: Array  # (E, T) totals along each pair's borders

    def __len__(self) -> int:
        return len(self.sums)

    def merge(
        self, cost: Array, most: int, limit: float = np.inf, movers: Array | slice = slice(None)
    ) -> RegionGraph:
        """Merge across up to `most` edges: the cheapest, of those that are a mover's cheapest."""
        order = np.argsort(cost, kind="stable")
        cheapest = np.full(len(self), len(cost))
        np.minimum.at(cheapest, self.edges[order].ravel(), np.arange(2 * len(cost)) // 2)
        ranks = np.flatnonzero(np.bincount(cheapest[movers]))[:most]
        ranks = ranks[cost[order[ranks]] <= limit]
        if not len(ranks):
            return self
        regions, moves = np.arange(len(self)), np.zeros(len(self), bool)
        moves[movers] = cheapest[movers] <= ranks[-1]
        target = np.where(moves, self.edges[order[cheapest]].sum(axis=1) - regions, regions)
        # Two regions that chose each other would chase each other for ever.
        target = np.where(target[target] == regions, np.minimum(target, regions), target)
        group = number_roots(target)
        edges, edge_sums = pool_edges(group[self.edges], self.edge_sums)
        return RegionGraph(group[self.region_of], sum_rows(group, self.sums), edges, edge_sums)


def number_roots(target: Array) -> Array:
    """Follow each item's `target` to an item that is its own, and number those from 0."""
    is_root = target == np.arange(len(target))
    while not np.array_equal(further := target[target], target):
        target = further
    return np.asarray((np.cumsum(is_root) - 1)[target])


def sum_rows(group: Array, values: Array) -> Array:
    """The total of the rows of `values` in each group."""
    count = len(group)
    entries = (np.ones(count, np.float32), group, np.arange(count + 1))
    return np.asarray(csc_array(entries, (int(group.max(initial=-1)) + 1, count)) @ values)


def pool_edges(ends: Array, values: Array) -> tuple[Array, Array]:
    """One edge for each two different regions in the (N, 2) `ends`, with its values summed."""
    low, high = np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])
    rows = np.flatnonzero(low != high)
    keys, edge = np.unique(low[rows].astype(np.int64) << 32 | high[rows], return_inverse=True)
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]), sum_rows(edge, values[rows])


def cracks(labels: Array) -> Array:
    """(N, 2) the flat indices of each two neighbouring pixels with different labels."""
    width = labels.shape[1]
    across = np.zeros(labels.shape, bool)
    np.not_equal(labels[:, 1:], labels[:, :-1], out=across[:, :-1])
    left, above = np.flatnonzero(across), np.flatnonzero(labels[1:] != labels[:-1])
    return np.column_stack([np.append(left, above), np.append(left + 1, above + width)])
