"""Graphs of features, and the scores that a vector of weights gives them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array, offsets_of

FREE = -1  # in place of a label: the node is not pinned, or its label is not known
_IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class Potentials:
    """Scores for N nodes with K labels each. A labelling's probability grows as exp(its score).

    Parameters
    ----------
    unary : (N, K) array
    edges : (E, 2) array of int
        Two different nodes each.
    pairwise : (E, K, K) array
        By the first node's label, then the second's.

    Examples
    --------
    >>> agree = Potentials(np.array([[0.0, 1], [0, 0]]), np.array([[0, 1]]), 2 * np.eye(2)[None])
    >>> agree.score(np.array([[1, 1], [1, 0]])).tolist()
    [3.0, 1.0]
    """

    unary: Array
    edges: Array
    pairwise: Array

    def score(self, labels: Array) -> Array:
        """The score of each (..., N) labelling."""
        first, second = labels[..., self.edges[:, 0]], labels[..., self.edges[:, 1]]
        unary = self.unary[np.arange(len(self.unary)), labels]
        pairwise = self.pairwise[np.arange(len(self.edges)), first, second]
        return np.asarray(unary.sum(axis=-1) + pairwise.sum(axis=-1))

    def pin(self, pinned: Array | None) -> Potentials:
        """Rule out all other labels at the nodes that are not FREE in the (N,) `pinned`."""
        if pinned is None:
            return self
        allowed = (pinned[:, None] == FREE) | (pinned[:, None] == np.arange(self.unary.shape[1]))
        return Potentials(np.where(allowed, self.unary, _IMPOSSIBLE), self.edges, self.pairwise)


@dataclass(frozen=True)
class Graph:
    """Features for each label of each node, and for each two labels of each edge.

    Giving every label its own features lets the caller tie weights, as a symmetric edge needs.

    Parameters
    ----------
    unary : (N, K, F) array
    edges : (E, 2) array of int
    pairwise : (E, K, K, G) array

    Examples
    --------
    >>> Graph(np.ones((2, 2, 3)), np.array([[0, 1]]), np.ones((1, 2, 2, 1))).weight_count
    4
    """

    unary: Array
    edges: Array
    pairwise: Array

    @property
    def weight_count(self) -> int:
        return int(self.unary.shape[-1] + self.pairwise.shape[-1])

    def potentials(self, weights: Array) -> Potentials:
        """Score the graph.

        Parameters
        ----------
        weights : (F + G,) array

        Returns
        -------
        Potentials

        Examples
        --------
        >>> graph = Graph(np.ones((2, 2, 1)), np.array([[0, 1]]), np.eye(2).reshape(1, 2, 2, 1))
        >>> graph.potentials(np.array([0.5, 2])).pairwise.tolist()
        [[[2.0, 0.0], [0.0, 2.0]]]
        """
        unary, pairwise = np.split(weights, [self.unary.shape[-1]])
        return Potentials(
            np.tensordot(self.unary, unary, 1), self.edges, np.tensordot(self.pairwise, pairwise, 1)
        )


def join(graphs: Sequence[Graph]) -> Graph:
    """One graph that holds all of `graphs`, unconnected."""
    starts = offsets_of(np.array([len(graph.unary) for graph in graphs]))
    return Graph(
        np.concatenate([graph.unary for graph in graphs]),
        np.concatenate([graph.edges + start for graph, start in zip(graphs, starts, strict=False)]),
        np.concatenate([graph.pairwise for graph in graphs]),
    )
