from itertools import product

import numpy as np
import pytest

from bownership.crf import FREE, Potentials, best_labelling, marginals
from bownership.crf.elimination import Elimination
from bownership.crf.gradients import Gradients
from bownership.crf.inference import Marginals, core_marginals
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


def chain_of(nodes, coupling):
    edges = np.column_stack([np.arange(nodes - 1), np.arange(1, nodes)])
    return Potentials(np.zeros((nodes, 2)), edges, np.tile(coupling * np.eye(2), (nodes - 1, 1, 1)))


@pytest.mark.parametrize("nodes", [300, 30_001])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_pin_reaches_the_far_end_of_a_long_chain(nodes, shuffled):
    name = np.random.default_rng(0).permutation(nodes) if shuffled else np.arange(nodes)
    chain = chain_of(nodes, 10)
    chain = Potentials(chain.unary, name[chain.edges], chain.pairwise)
    pinned = np.where(np.arange(nodes) == name[0], 1, FREE)
    exact = 0.5 + 0.5 * np.tanh(5) ** np.arange(nodes)
    assert exact[110] == pytest.approx(0.995, abs=1e-4)
    assert marginals(chain, pinned)[name, 1] == pytest.approx(exact, abs=1e-8)
    assert best_labelling(chain, pinned).all()


@pytest.mark.parametrize("shape", ["comb", "binary tree", "star", "ring", "necklace"])
def test_long_thin_graphs_leave_no_core(shape):
    node = np.arange(1, 3000)
    other = {
        "comb": node - 1 - (node % 2 == 0),
        "binary tree": (node - 1) // 2,
        "star": 0 * node,
    }.get(shape, node - 1)
    more = {"ring": [[0, 2999]], "necklace": np.column_stack([node[1::2] - 2, node[1::2]])}
    edges = np.vstack([np.column_stack([node, other]), more.get(shape, np.zeros((0, 2), int))])
    potentials = Potentials(np.zeros((3000, 2)), edges, np.zeros((len(edges), 2, 2)))
    found = Elimination(3000, edges).solve(potentials, lambda core: pytest.fail("has a core"))
    assert found.log_partition == pytest.approx(3000 * np.log(2))


@pytest.mark.parametrize("seed", range(20))
def test_elimination_gives_the_edge_marginals_and_the_partition(seed):
    rng = np.random.default_rng(seed)
    potentials = random_potentials(rng, 7, 3, seed % 10, coupling=2)
    every = np.array(list(product(range(3), repeat=7)))
    odds = np.exp(potentials.score(every))
    found = Elimination(7, potentials.edges).solve(potentials, core_marginals)
    assert found.log_partition == pytest.approx(np.log(odds.sum()))
    for (first, second), table in zip(potentials.edges, found.edges.T, strict=True):
        expected = np.bincount(3 * every[:, second] + every[:, first], odds) / odds.sum()
        assert table.ravel() == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_gradients_agree_with_differences(seed):
    rng = np.random.default_rng(seed)
    at, way = (random_potentials(np.random.default_rng(seed), 9, 2, 5) for _ in range(2))
    way = Potentials(rng.normal(size=(9, 2)), at.edges, rng.normal(size=way.pairwise.shape))
    labels, wanted = rng.integers(-1, 2, 9), rng.random((9, 2))

    def losses(step):
        moved = Potentials(at.unary + step * way.unary, at.edges, at.pairwise + step * way.pairwise)
        _, shares, free = brute_force(moved, [FREE] * 9)
        return np.array([free - brute_force(moved, labels)[2], -(wanted * np.log(shares)).sum()])

    gradients = Gradients(at)
    slopes = [
        (unary * way.unary).sum() + (pairwise * way.pairwise).sum()
        for unary, pairwise in (gradients.of_labelling(labels), gradients.of_marginals(wanted))
    ]
    assert slopes == pytest.approx((losses(1e-5) - losses(-1e-5)) / 2e-5, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_pinning_again_and_again_is_close_and_does_not_depend_on_the_order(seed):
    rng = np.random.default_rng(seed)
    potentials, infer = random_potentials(rng, 200, 2, 200, coupling=0.5), Marginals()
    pins = np.where(rng.random((3, 200)) < 0.1, rng.integers(2, size=(3, 200)), FREE)
    infer(potentials)
    found = [infer(potentials, pinned) for pinned in (*pins, pins[0])]
    assert np.array_equal(found[0], found[-1])
    for pinned, each in zip(pins, found, strict=False):
        assert each == pytest.approx(marginals(potentials, pinned), abs=0.005)
