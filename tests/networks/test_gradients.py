from functools import partial

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from scipy.sparse import csr_array

import bownership
from bownership.arrays import sigmoid
from bownership.cues.tables import measure_cues
from bownership.masks.fitting import read_image
from bownership.models.contour_graph import contour_graph
from bownership.models.inputs import prepare_inputs
from bownership.models.network import Run
from bownership.models.stretch_network import score_stretches
from bownership.networks.gradients import relu, sparse_dot, swap_pairs
from bownership.networks.perceptron import fit_logistic, perceptron
from tests.helpers import layered_scene


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("step", ["relu", "sparse_dot", "swap_pairs"])
def test_hand_written_gradients_match_finite_differences(step, seed):
    rng = np.random.default_rng(seed)
    matrix = csr_array(rng.normal(size=(4, 6)) * (rng.random((4, 6)) < 0.5))
    work = {"relu": relu, "sparse_dot": partial(sparse_dot, matrix), "swap_pairs": swap_pairs}[step]
    values = rng.normal(size=(6, 3))
    weights = rng.normal(size=work(values).shape)

    def loss(values):
        return anp.sum(weights * work(values) ** 2 + weights * work(values))

    nudges = 1e-6 * np.eye(values.size).reshape(-1, *values.shape)
    numerical = [(loss(values + nudge) - loss(values - nudge)) / 2e-6 for nudge in nudges]
    assert autograd.grad(loss)(values).ravel() == pytest.approx(numerical, abs=1e-6)


def test_the_whole_networks_gradient_matches_finite_differences():
    model, image = bownership.load_model(), read_image(*layered_scene(0))
    cues = measure_cues(model.cues, image.borders, image.photo)
    inputs, rng = prepare_inputs([cues], model.scaling, [()]), np.random.default_rng(0)
    weights = {name: values.astype(float) for name, values in model.networks[0].items()}

    def loss(weights):
        scores = score_stretches(Run(weights), inputs, contour_graph(inputs))
        return anp.sum(anp.sin(anp.concatenate(list(vars(scores).values()))))

    for name, gradient in autograd.grad(loss)(weights).items():
        nudge = 1e-8 * rng.normal(size=gradient.shape)
        ahead, behind = (loss(weights | {name: weights[name] + sign * nudge}) for sign in (1, -1))
        assert np.sum(gradient * nudge) == pytest.approx((ahead - behind) / 2, rel=1e-3), name


def test_a_perceptron_learns_exclusive_or():
    rng = np.random.default_rng(0)
    values, wanted = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]), np.array([0, 1, 1, 0])
    start = {"in": rng.normal(size=(2, 16)), "bias": np.zeros(16), "out": rng.normal(size=16) / 10}

    def score(weights, values):
        return perceptron(values, [(weights["in"], weights["bias"])], weights["out"])

    weights = fit_logistic(score, start, lambda: (values, wanted), 200, rate=0.05, decay=0)
    assert sigmoid(score(weights, values)) == pytest.approx(wanted, abs=0.05)
