from itertools import product

import numpy as np
import pytest

from bownership.crf import FREE, Potentials, best_labelling, marginals
from bownership.crf.propagation import Beliefs


def random_potentials(rng, nodes, labels, extra_edges, coupling=1.0):
    edges = [(node, rng.integers(node)) for node in range(1, nodes)]
    edges += [rng.choice(nodes, 2, replace=False) for _ in range(extra_edges)]
    pairwise = rng.normal(0, coupling, (len(edges), labels, labels))
    return Potentials(
        rng.normal(size=(nodes, labels)), np.reshape(edges, (-1, 2)).astype(int), pairwise
    )


def brute_force(potentials, pinned):
    nodes, labels = potentials.unary.shape
    every = np.array(list(product(*(range(labels) if pin == FREE else [pin] for pin in pinned))))
    scores = sum(potentials.unary[node, every[:, node]] for node in range(nodes))
    for (first, second), table in zip(potentials.edges, potentials.pairwise, strict=True):
        scores = scores + table[every[:, first], every[:, second]]
    odds = np.exp(scores)
    shares = [np.bincount(column, odds, labels) / odds.sum() for column in every.T]
    return every[scores.argmax()], np.array(shares), np.log(odds.sum())


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("nodes", "labels", "cycles"), [(1, 2, 0), (7, 2, 8), (5, 3, 4), (14, 2, 0), (9, 3, 0)]
)
def test_small_graphs_and_trees_are_exact(seed, nodes, labels, cycles):
    rng = np.random.default_rng(seed)
    potentials = random_potentials(rng, nodes, labels, cycles, coupling=2)
    some = np.where(rng.random(nodes) < 0.3, rng.integers(labels, size=nodes), FREE)
    for pinned in (None, some):
        best, shares, _ = brute_force(potentials, [FREE] * nodes if pinned is None else pinned)
        assert best_labelling(potentials, pinned).tolist() == best.tolist()
        assert marginals(potentials, pinned) == pytest.approx(shares, abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_larger_graphs_with_cycles_are_close(seed):
    potentials = random_potentials(np.random.default_rng(seed), 14, 2, 8, coupling=0.4)
    best, shares, log_partition = brute_force(potentials, [FREE] * 14)
    assert marginals(potentials) == pytest.approx(shares, abs=0.02)
    assert potentials.score(best_labelling(potentials)) > potentials.score(best) - 0.1
    beliefs = Beliefs(potentials)
    assert beliefs.log_partition(beliefs.nodes(), beliefs.edges()) == pytest.approx(
        log_partition, abs=0.05
    )


def test_reversing_edges_changes_nothing():
    one = random_potentials(np.random.default_rng(0), 40, 3, 20, coupling=0.5)
    other = Potentials(one.unary, one.edges[:, ::-1], one.pairwise.transpose(0, 2, 1))
    assert marginals(other) == pytest.approx(marginals(one))


def test_tied_labellings_are_not_mixed():
    chain = np.column_stack([np.arange(19), np.arange(1, 20)])
    potentials = Potentials(np.zeros((20, 2)), chain, np.tile(1 - np.eye(2), (19, 1, 1)))
    assert potentials.score(best_labelling(potentials)) == 19
