"""Removes nodes that have one or two neighbours, exactly, many at a time.

A forest or a lone cycle goes completely. Each round takes about half of what is left, so the time
is linear. What remains is the *core*, where every node has three neighbours or more.

Edge `e` has two *halves*: `2 * e` leads from its first node to its second, and `2 * e + 1` back.
Arrays have the labels on their first axes, so that NumPy's inner loops are the long ones.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.crf.graph import Potentials

# A forest needs under two. A ladder goes one rung in each round, so the core gets what is left.
_ROUNDS_PER_DOUBLING = 8


@dataclass(frozen=True)
class Solution:
    nodes: Array  # (K, N) marginals
    edges: Array  # (K, K, E)
    log_partition: float


@dataclass(frozen=True)
class _Round:
    copies: Array  # halves between the same two nodes as others
    originals: Array  # those others, to which they are added
    nodes: Array  # (M,) of which no two are neighbours
    halves: Array  # (2, M) that lead from each. A leaf's second is the blank edge
    made: slice  # the halves of the edges that take their place
    leaves: Array  # places in `nodes`
    parents: Array  # the neighbour of each leaf


class Elimination:
    """The order of removal. It depends only on the edges, so it serves any potentials on them."""

    def __init__(self, count: int, edges: Array) -> None:
        self._rounds: list[_Round] = []
        self._blank = free = 2 * len(edges)
        start = np.zeros(free + 2 * count + 2, np.intp)  # the node at which each half starts
        start[:free], free = edges.ravel(), free + 2
        live, rng = np.arange(0, self._blank, 2), np.random.default_rng(0)
        left, ends = np.arange(count), np.array([[0], [1]])
        place, self._lone = np.arange(count), []
        for _ in range(_ROUNDS_PER_DOUBLING * count.bit_length()):
            live, copies, originals = _without_copies(live, start, count)
            pairs = place[start[live + ends]]
            degree = np.bincount(pairs.ravel(), minlength=len(left))
            goes = _choose(degree, pairs, rng)
            is_lost = goes[pairs]
            outward = (live + ends)[is_lost]
            outward = outward[np.argsort(start[outward], kind="stable")]
            last = np.cumsum(degree[goes]) - 1
            halves = outward[np.array([last + 1 - degree[goes], last])]
            made = slice(free, free + 2 * len(last))
            start[made], free = start[halves ^ 1].T.ravel(), made.stop
            is_leaf = halves[0] == halves[1]
            halves[1, is_leaf] = self._blank
            leaves = np.flatnonzero(is_leaf)
            parents = start[made][2 * leaves]
            self._rounds.append(
                _Round(copies, originals, left[goes], halves, made, leaves, parents)
            )
            new = np.arange(made.start, made.stop, 2)[~is_leaf]
            live = np.concatenate([live[~(is_lost[0] | is_lost[1])], new])
            self._lone.append(left[degree == 0])
            left = left[~goes & (degree > 0)]
            place[left] = np.arange(len(left))
            if not len(last):
                break
        self._size, self._core, self._live = free, left, live
        self._core_edges = place[start[live + ends]].T

    def solve(
        self,
        potentials: Potentials,
        solve_core: Callable[[Potentials], Solution],
        maximise: bool = False,
    ) -> Solution:
        """With `maximise`, the marginals are 1 for the best labelling and 0 elsewhere."""
        choose = _best if maximise else _softmax
        unary = np.array(potentials.unary.T, np.float64, order="C")
        count = len(unary)
        tables = np.zeros((count, count, self._size))
        _set_both_ways(tables, slice(0, self._blank), potentials.pairwise.transpose(1, 2, 0))
        conditionals = []
        for each in self._rounds:
            if len(each.copies):
                np.add.at(tables.T, each.originals, tables.T[each.copies])
            first, second = (tables.take(halves, 2) for halves in each.halves)
            own = unary.take(each.nodes, 1)[:, None]
            conditional, table = choose((own + first)[:, :, None] + second[:, None])
            conditionals.append(conditional)
            _set_both_ways(tables, each.made, table)
            np.add.at(unary.T, each.parents, table[:, 0, each.leaves].T)

        lone = np.concatenate([np.zeros(0, np.intp), *self._lone])
        nodes, joint = np.zeros_like(unary), np.zeros_like(tables)
        nodes[:, lone], totals = choose(unary[:, lone])
        log_partition = float(totals.sum())
        if len(self._core):
            pairwise = tables.take(self._live, 2).transpose(2, 0, 1)
            core = solve_core(Potentials(unary.T[self._core], self._core_edges, pairwise))
            nodes[:, self._core], joint[..., self._live] = core.nodes, core.edges
            log_partition += core.log_partition
        # A marginal is stored at one half of its edge, and the other half stays 0.
        for each, conditional in zip(self._rounds[::-1], conditionals[::-1], strict=True):
            around = _from_both_ways(joint, each.made)
            around[:, 0, each.leaves] = nodes[:, each.parents]
            all_three = conditional * around
            joint[..., each.halves[0]] = with_first = all_three.sum(axis=2)
            joint[..., each.halves[1]] = all_three.sum(axis=1)
            nodes[:, each.nodes] = with_first.sum(axis=1)
            if len(each.copies):
                joint[..., each.copies] = joint[..., each.originals]
        return Solution(nodes, _from_both_ways(joint, slice(0, self._blank)), log_partition)


def _without_copies(live: Array, start: Array, count: int) -> tuple[Array, Array, Array]:
    """One edge for each two neighbours; the halves of any others; and the halves they repeat."""
    first, second = start[live], start[live + 1]
    key = np.minimum(first, second) * count + np.maximum(first, second)
    order = np.argsort(key, kind="stable")
    is_copy = key[order[1:]] == key[order[:-1]]
    if not is_copy.any():
        return live, live[:0], live[:0]
    is_copy, upward = np.append(False, is_copy), (live + (first > second))[order]
    copies, originals = upward[is_copy], upward[~is_copy][np.cumsum(~is_copy)[is_copy] - 1]
    return live[order[~is_copy]], np.append(copies, copies ^ 1), np.append(originals, originals ^ 1)


def _choose(degree: Array, pairs: Array, rng: np.random.Generator) -> Array:
    """Nodes with one or two neighbours, of which no two are neighbours."""
    goes = (degree > 0) & (degree <= 2)
    # Every other one of a chain that is numbered in order, and a third or more of any other.
    priority = (np.cumsum(goes) & 1) + rng.random(len(goes))
    first, second = pairs[:, goes[pairs[0]] & goes[pairs[1]]]
    goes[np.where(priority[first] < priority[second], first, second)] = False
    return np.asarray(goes)


def _set_both_ways(tables: Array, halves: slice, values: Array) -> None:
    tables[..., halves.start : halves.stop : 2] = values
    tables[..., halves.start + 1 : halves.stop : 2] = values.swapaxes(0, 1)


def _from_both_ways(joint: Array, halves: slice) -> Array:
    both = joint[..., halves]
    return np.asarray(both[..., 0::2] + both[..., 1::2].swapaxes(0, 1))


def _softmax(scores: Array) -> tuple[Array, Array]:
    """The probabilities along the first axis, and the log of their normaliser."""
    top = scores.max(axis=0)
    odds = np.exp(scores - top)
    total = odds.sum(axis=0)
    return odds / total, top + np.log(total)


def _best(scores: Array) -> tuple[Array, Array]:
    return 1.0 * np.equal.outer(np.arange(len(scores)), scores.argmax(axis=0)), scores.max(axis=0)
