"""Loopy belief propagation, which approximates the marginals of a graph with cycles.

Arrays here have the labels on their first axes, so that NumPy's inner loops are the long ones.
"""

import numpy as np

from bownership.arrays import Array
from bownership.crf.graph import Potentials

_UNDAMPED_ROUNDS = 8  # enough for weak couplings; strong ones oscillate unless damped
_DAMPING = 0.3
_TINY = 1e-300


class Beliefs:
    """Passes messages until they settle, or for at most `rounds`. They may `start` as others'."""

    def __init__(
        self,
        potentials: Potentials,
        maximise: bool = False,
        tolerance: float = 1e-4,
        rounds: int = 100,
        start: Array | None = None,
    ) -> None:
        self._unary = np.ascontiguousarray(potentials.unary.T, np.float64)
        self._pairwise = np.ascontiguousarray(potentials.pairwise.transpose(1, 2, 0), np.float64)
        self._senders = np.ascontiguousarray(potentials.edges.T)
        self._receivers = self._senders[::-1].ravel()
        self._factors = np.exp(self._pairwise - self._pairwise.max(axis=(0, 1))) + _TINY
        # (sender's label, receiver's label, direction, edge)
        both_ways = np.stack([self._factors, self._factors.transpose(1, 0, 2)], axis=2)
        self.messages = np.zeros(both_ways.shape[1:]) if start is None else start
        for done in range(rounds if len(potentials.edges) else 0):
            products = both_ways * self._cavities()[:, None]
            sent = products.max(axis=0) if maximise else products.sum(axis=0)
            change = np.log(sent / sent.max(axis=0)) - self.messages
            self.messages = self.messages + change * (1 - _DAMPING * (done >= _UNDAMPED_ROUNDS))
            if np.abs(change).max() < tolerance:
                break

    def scores(self) -> Array:
        """(K, N) log beliefs, with the best label of each node at 0."""
        count = self._unary.shape[1]
        received = [np.bincount(self._receivers, row.ravel(), count) for row in self.messages]
        scores: Array = self._unary + received
        return np.asarray(scores - scores.max(axis=0))

    def nodes(self) -> Array:
        """(K, N) marginals."""
        beliefs = np.exp(self.scores())
        return np.asarray(beliefs / beliefs.sum(axis=0))

    def edges(self) -> Array:
        """(K, K, E) marginals."""
        cavities = self._cavities()
        beliefs = self._factors * cavities[:, None, 0] * cavities[None, :, 1]
        return np.asarray(beliefs / beliefs.sum(axis=(0, 1)))

    def log_partition(self, nodes: Array, edges: Array) -> float:
        """Bethe's estimate of the log of the summed exp(score), given the marginals."""
        shared = np.bincount(self._receivers, minlength=nodes.shape[1]) - 1
        at_nodes = nodes * (self._unary + shared * np.log(nodes + _TINY))
        return float(at_nodes.sum() + (edges * (self._pairwise - np.log(edges + _TINY))).sum())

    def _cavities(self) -> Array:
        """(K, 2, E) each sender's belief without what the receiver told it."""
        scores = self.scores().take(self._senders, axis=1) - self.messages[:, ::-1]
        return np.asarray(np.exp(scores - scores.max(axis=0)))
