from itertools import product

import numpy as np
import pytest

from bownership.crf import FREE, Graph, learn


@pytest.mark.parametrize("hidden_share", [0, 0.3])
def test_it_recovers_the_weights_that_drew_the_labels(hidden_share):
    rng = np.random.default_rng(0)
    true, every = np.array([1.0, -0.5, 0.8, 0.0]), np.array(list(product(range(3), repeat=4)))
    graphs, labels = [], []
    for _ in range(600):
        edges = np.array([[0, 1], [2, 1], [1, 3]])
        graphs.append(Graph(rng.normal(size=(4, 3, 2)), edges, rng.normal(size=(3, 3, 3, 2))))
        scores = graphs[-1].potentials(true).score(every)
        drawn = every[(scores + rng.gumbel(size=len(every))).argmax()]
        labels.append(np.where(rng.random(4) < hidden_share, FREE, drawn))
    assert learn(graphs, labels) == pytest.approx(true, abs=0.15)


def test_without_labels_it_stays_at_the_prior():
    graph = Graph(np.arange(4.0).reshape(2, 2, 1), np.zeros((0, 2), int), np.zeros((0, 2, 2, 1)))
    assert learn([graph], [np.full(2, FREE)], prior=np.array([2.0, 3.0])) == pytest.approx([2, 3])
