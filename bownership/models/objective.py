"""The loss that trains the networks and the CRF together, and its gradient."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import autograd
import autograd.numpy as anp
import numpy as np
from autograd.tracer import getval

from bownership.arrays import Array
from bownership.core.targets import Targets
from bownership.crf import FREE
from bownership.crf.gradients import Gradients
from bownership.models.augmentation import View
from bownership.models.contour_graph import SIGNS, contour_graph
from bownership.models.inputs import Inputs
from bownership.models.network import Run
from bownership.models.stretch_network import score_stretches
from bownership.networks.optimiser import Weights

_LEAST_LABELLED, _LEAST_AGREED = 0.25, 0.8


@dataclass(frozen=True)
class Objective:
    """The weights of its three terms."""

    # The likelihood of an image's owners together. It teaches the couplings.
    joint: float = 0.025
    # That of each stretch's owner, given the whole CRF. Unlike the first, it weighs by length.
    marginal: float = 1.0
    occlusion: float = 0.3
    pairwise: bool = True  # False trains the same networks without couplings, for comparison

    def gradient(self, run: Run, inputs: Inputs, views: Sequence[View]) -> Weights:
        graph = contour_graph(inputs)
        columns = zip(*(vars(view.targets).values() for view in views), strict=True)
        targets = Targets(*map(np.concatenate, columns))
        # Border accuracy would weigh a border by length ** 0, and pixel accuracy by length ** 1.
        length = np.concatenate([view.cues.side_length[0::2] for view in views])
        importance = graph.shares @ length**0.75 / 1000
        wanted = np.column_stack([targets.first_owns, 1 - targets.first_owns])
        is_known = (targets.owner_weight > _LEAST_LABELLED) & (wanted.max(axis=1) > _LEAST_AGREED)
        labels = np.where(is_known, wanted.argmax(axis=1), FREE)
        wanted *= (self.marginal * importance * targets.owner_weight)[:, None]
        occlusion = (self.occlusion * importance * targets.occlusion_weight).astype(np.float32)

        def loss(weights: Weights) -> Any:
            scores = score_stretches(Run(weights, run.dropout, run.rng), inputs, graph)
            coupling = scores.coupling * np.float32(self.pairwise)
            crf = Gradients(graph.potentials(getval(scores.owner), getval(coupling)))
            terms = zip(crf.of_labelling(labels), crf.of_marginals(wanted), strict=True)
            unary, pairwise = (self.joint * joint + marginal for joint, marginal in terms)
            # These two sums have the gradients that inference found.
            total = anp.dot(scores.owner, _single(unary @ SIGNS / 2))
            total += anp.dot(coupling, _single(pairwise @ SIGNS @ SIGNS))
            odds = scores.occlusion
            surprise = anp.logaddexp(np.float32(0), odds) - _single(targets.occludes) * odds
            return total + anp.dot(occlusion, surprise)

        return dict(autograd.grad(loss)(run.weights))


def _single(values: Array) -> Array:
    return values.astype(np.float32)
