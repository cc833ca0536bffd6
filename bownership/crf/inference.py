"""Marginals and best labellings. They are exact where the core is small, as for any forest."""

import numpy as np

from bownership.arrays import Array
from bownership.crf.elimination import Elimination, Solution
from bownership.crf.graph import Potentials
from bownership.crf.propagation import Beliefs

MOST_ENUMERATED = 4096  # labellings
_TIE_BREAK = 1e-7
_LATER_TOLERANCE = 0.02  # in log-odds, so at most 0.005 in a probability


def marginals(potentials: Potentials, pinned: Array | None = None) -> Array:
    """Find the probability of each label at each node.

    Parameters
    ----------
    potentials : Potentials
    pinned : (N,) array of int, optional
        The label that each node must have, or FREE.

    Returns
    -------
    (N, K) array

    Examples
    --------
    >>> agree = Potentials(np.array([[0.0, 1], [0, 0]]), np.array([[0, 1]]), 2 * np.eye(2)[None])
    >>> marginals(agree, pinned=np.array([0, crf.FREE])).round(2).tolist()
    [[1.0, 0.0], [0.88, 0.12]]
    """
    return Marginals()(potentials, pinned)


class Marginals:
    """`marginals` for the same edges many times, as when a person pins one node after another.

    Later calls start from the messages of the first, so none depends on those in between.
    """

    def __init__(self) -> None:
        self._order: Elimination | None = None
        self._messages: Array | None = None

    def __call__(self, potentials: Potentials, pinned: Array | None = None) -> Array:
        self._order = self._order or Elimination(len(potentials.unary), potentials.edges)
        return self._order.solve(potentials.pin(pinned), self._solve_core).nodes.T

    def _solve_core(self, core: Potentials) -> Solution:
        if (labellings := _every_labelling(core)) is not None:
            return _mixture(core, labellings)
        if self._messages is not None:
            return _solution(Beliefs(core, tolerance=_LATER_TOLERANCE, start=self._messages))
        beliefs = Beliefs(core)
        self._messages = beliefs.messages
        return _solution(beliefs)


def best_labelling(potentials: Potentials, pinned: Array | None = None) -> Array:
    """Find the labels with the highest score.

    Parameters
    ----------
    potentials : Potentials
    pinned : (N,) array of int, optional
        The label that each node must have, or FREE.

    Returns
    -------
    (N,) array of int

    Examples
    --------
    >>> agree = Potentials(np.array([[0.0, 1], [0, 0]]), np.array([[0, 1]]), 2 * np.eye(2)[None])
    >>> best_labelling(agree).tolist()
    [1, 1]
    """
    order = Elimination(len(potentials.unary), potentials.edges)
    return np.asarray(order.solve(potentials.pin(pinned), _core_best, True).nodes.argmax(axis=0))


def core_marginals(core: Potentials, tolerance: float = 1e-4, rounds: int = 100) -> Solution:
    """By enumeration if it is small enough, and otherwise by belief propagation."""
    if (labellings := _every_labelling(core)) is not None:
        return _mixture(core, labellings)
    return _solution(Beliefs(core, tolerance=tolerance, rounds=rounds))


def _solution(beliefs: Beliefs) -> Solution:
    nodes, edges = beliefs.nodes(), beliefs.edges()
    return Solution(nodes, edges, beliefs.log_partition(nodes, edges))


def _core_best(core: Potentials) -> Solution:
    if (labellings := _every_labelling(core)) is not None:
        return _mixture(core, labellings[None, core.score(labellings).argmax()])
    # Where labellings tie, each node could follow a different one. A fixed nudge leaves one best.
    nudge = _TIE_BREAK * np.random.default_rng(0).random(core.unary.shape)
    nudged = Potentials(core.unary + nudge, core.edges, core.pairwise)
    beliefs = Beliefs(nudged, maximise=True, tolerance=_TIE_BREAK / 1000)
    return _mixture(core, _polish(core, beliefs.scores().argmax(axis=0))[None])


def _mixture(potentials: Potentials, labellings: Array) -> Solution:
    """As if the (L, N) labellings were the only ones."""
    scores = potentials.score(labellings)
    odds = np.exp(scores - scores.max())
    is_label = np.equal.outer(np.arange(potentials.unary.shape[1]), labellings.T)
    weighted, (first, second) = is_label * (odds / odds.sum()), potentials.edges.T
    edges = np.vecdot(weighted[:, None, first], is_label[None, :, second])
    return Solution(weighted.sum(axis=2), edges, float(scores.max() + np.log(odds.sum())))


def _every_labelling(potentials: Potentials) -> Array | None:
    nodes, labels = potentials.unary.shape
    if nodes * np.log2(max(labels, 2)) > np.log2(MOST_ENUMERATED):
        return None
    return np.asarray(np.arange(labels**nodes)[:, None] // labels ** np.arange(nodes) % labels)


def _polish(potentials: Potentials, labels: Array) -> Array:
    """Change single labels while that raises the score, which mends unsettled messages."""
    first, second = potentials.edges.T
    nodes, edges = np.arange(len(labels)), np.arange(len(first))
    while True:
        local = potentials.unary.astype(np.float64)
        np.add.at(local, first, potentials.pairwise[edges, :, labels[second]])
        np.add.at(local, second, potentials.pairwise[edges, labels[first], :])
        gain = local.max(axis=1) - local[nodes, labels]
        moves = gain > _TIE_BREAK
        if not moves.any():
            return labels
        moves[np.where(gain[first] < gain[second], first, second)] = False  # no two neighbours
        moves[gain.argmax()] = True
        labels = np.where(moves, local.argmax(axis=1), labels)
