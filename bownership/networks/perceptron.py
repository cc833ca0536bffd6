"""A multilayer perceptron that gives log-odds, and its training."""

from collections.abc import Callable, Iterable
from typing import Any

from bownership.arrays import Array
from bownership.networks.optimiser import Optimiser, Weights

# Gives (N,) log-odds from weights and (N, F) values.
Scorer = Callable[[Weights, Array], Array]


def perceptron(values: Array, hidden: Iterable[tuple[Array, Array]], output: Array) -> Array:
    """(N,) scores for (N, F) values. Each of the `hidden` layers is a matrix and a bias."""
    for matrix, bias in hidden:
        values = values @ matrix + bias
        values = values * (values > 0)  # unlike np.maximum, autograd can follow this
    return values @ output


def fit_logistic(
    score: Scorer,
    start: Weights,
    batch: Callable[[], tuple[Array, Array]],
    steps: int,
    rate: float,
    decay: float,
) -> Weights:
    """Minimise the cross-entropy on batches of values and their (N,) probabilities."""
    import autograd  # only training needs it
    import autograd.numpy as anp

    def loss(weights: Weights, values: Array, wanted: Array) -> Any:
        scores = score(weights, values)
        return anp.mean(anp.logaddexp(0, scores) - wanted * scores)

    optimiser = Optimiser(start, decay)
    for step in range(steps):
        optimiser.step(autograd.grad(loss)(optimiser.weights, *batch()), rate * (1 - step / steps))
    return optimiser.weights
