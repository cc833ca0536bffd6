"""Structured learning: the weights under which the known labels are jointly most likely."""

from collections.abc import Sequence

import numpy as np

from bownership.arrays import Array
from bownership.crf.elimination import Elimination
from bownership.crf.graph import Graph, join
from bownership.crf.inference import core_marginals


def learn(
    graphs: Sequence[Graph],
    labels: Sequence[Array],
    penalty: float = 1.0,
    prior: Array | None = None,
) -> Array:
    """Find the weights under which the known labels are most likely.

    Parameters
    ----------
    graphs : list of Graph
    labels : list of (N,) arrays of int
        One for each graph, with FREE at nodes that have no label.
    penalty : float
        The precision of a Gaussian prior on each weight.
    prior : (F + G,) array, optional
        That prior's mean. The default is zero.

    Returns
    -------
    (F + G,) array

    Examples
    --------
    >>> graph = Graph(np.zeros((2, 2, 1)), np.array([[0, 1]]), np.eye(2).reshape(1, 2, 2, 1))
    >>> learn([graph, graph], [np.array([0, 0]), np.array([1, 1])]).round(1).tolist()
    [0.0, 0.7]
    """
    from scipy.optimize import minimize  # slow to import, and inference does not need it

    graph, known = join(graphs), np.concatenate(labels)
    centre = np.zeros(graph.weight_count) if prior is None else prior.astype(np.float64)
    unary = np.ascontiguousarray(graph.unary.T).reshape(graph.unary.shape[-1], -1)
    pairwise = graph.pairwise.transpose(3, 1, 2, 0).reshape(graph.pairwise.shape[-1], -1)
    # Steps are taken in a basis where the features are uncorrelated, so far fewer are needed.
    basis = _whitening(graph, penalty)
    order = Elimination(len(graph.unary), graph.edges)

    def loss(step: Array) -> tuple[float, Array]:
        shift = basis @ step
        free = graph.potentials(centre + shift)
        value, gradient = penalty * float(shift @ shift) / 2, penalty * shift
        for sign, potentials in ((1, free), (-1, free.pin(known))):
            found = order.solve(potentials, core_marginals)
            value += sign * found.log_partition
            gradient += sign * np.append(
                unary @ found.nodes.ravel(), pairwise @ found.edges.ravel()
            )
        return value, basis.T @ gradient

    options = {"maxiter": 200, "ftol": 1e-6}
    found = minimize(loss, np.zeros(len(centre)), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(centre + basis @ found.x)


def _whitening(graph: Graph, penalty: float) -> Array:
    """The inverse root of the loss's curvature at zero weights, as if items were independent."""
    curvature = penalty * np.eye(graph.weight_count)
    start = 0
    for features in (graph.unary, graph.pairwise):
        width, choices = features.shape[-1], int(np.prod(features.shape[1:-1]))
        items = features.reshape(len(features), choices, width)
        centred = (items - items.mean(axis=1, keepdims=True)).reshape(len(items) * choices, width)
        curvature[start : start + width, start : start + width] += centred.T @ centred / choices
        start += width
    values, vectors = np.linalg.eigh(curvature)
    return np.asarray(vectors / np.sqrt(np.maximum(values, 1e-9)))
