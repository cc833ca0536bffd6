"""Gradients with respect to the potentials, so that a network which gives them can be trained."""

from dataclasses import replace
from functools import partial

import numpy as np

from bownership.arrays import Array
from bownership.crf.elimination import Elimination, Solution
from bownership.crf.graph import Potentials
from bownership.crf.inference import core_marginals

# Always this many, so that two runs differ only by their potentials.
_CORE = partial(core_marginals, tolerance=0, rounds=16)
_STEP = 1e-7
_LEAST_PROBABILITY = 1e-4


class Gradients:
    """Each method gives the gradient of a loss, as (N, K) unary and (E, K, K) pairwise arrays."""

    def __init__(self, potentials: Potentials) -> None:
        self._potentials = replace(potentials, unary=potentials.unary.astype(np.float64))
        self._order = Elimination(len(potentials.unary), potentials.edges)
        self._free = self._solve(self._potentials)

    def of_labelling(self, labels: Array) -> tuple[Array, Array]:
        """For the negative log-likelihood of the (N,) labels together. FREE ones are summed out."""
        return self._change(self._potentials.pin(labels), -1)

    def of_marginals(self, wanted: Array) -> tuple[Array, Array]:
        """For the sum of -log(marginal) times `wanted`, which is (N, K).

        The marginals' Jacobian is symmetric, so moving the potentials along the loss's gradient
        with respect to the marginals gives the answer (Domke 2010).
        """
        slope = -wanted / np.maximum(self._free.nodes.T, _LEAST_PROBABILITY)
        moved = replace(self._potentials, unary=self._potentials.unary + _STEP * slope)
        return self._change(moved, 1 / _STEP)

    def _solve(self, potentials: Potentials) -> Solution:
        return self._order.solve(potentials, _CORE)

    def _change(self, potentials: Potentials, scale: float) -> tuple[Array, Array]:
        found, free = self._solve(potentials), self._free
        edges = (found.edges - free.edges).transpose(2, 0, 1)
        return scale * (found.nodes - free.nodes).T, scale * edges
