"""The architecture of version 1 model files: scores for whole borders, and an anchored CRF."""

from collections.abc import Collection

import numpy as np

from bownership.arrays import Array, sigmoid
from bownership.crf import Potentials, marginals
from bownership.crf.inference import MOST_ENUMERATED
from bownership.crf.propagation import Beliefs
from bownership.cues.tables import Cues
from bownership.geometry.borders import Borders
from bownership.models import border_graph
from bownership.models.inputs import prepare_inputs
from bownership.models.learned import PARTNER_SHARE, LearnedModel
from bownership.models.network import Run, run_network, weight_shapes
from bownership.models.prediction import Prediction


class AnchoredModel(LearnedModel):
    architecture = "border network"
    crf_weights, needed_group = border_graph.WEIGHT_COUNT, border_graph.CUE_GROUP
    weight_shapes = staticmethod(weight_shapes)

    def predict_from(self, cues: Cues, borders: Borders, seen: int) -> Prediction:
        scores, occlusion = self._score(cues)
        potentials = border_graph.border_graph(cues, scores, occlusion).potentials(self.crf[seen])

        def reasons() -> dict[str, Array]:
            groups = dict.fromkeys(group for _, group in cues.tables)
            return {group: scores - self._score(cues, {group})[0] for group in groups}

        return Prediction(
            borders,
            borders.of_crack,
            border_graph.anchored(potentials, scores),
            sigmoid(occlusion) if self.knows_occlusion else None,
            reasons,
            _propagated,
        )

    def _score(self, cues: Cues, hidden: Collection[str] = ()) -> Array:
        inputs = prepare_inputs([cues], self.scaling, [hidden])
        states = (run_network(Run(weights), inputs) for weights in self.networks)
        scores = np.mean([(each.owner, each.occlusion) for each in states], 0, float)
        if isinstance(self.partner, AnchoredModel):
            scores += PARTNER_SHARE * (self.partner._score(cues, hidden) - scores)
        return np.asarray(scores * [[1], [self.knows_occlusion]])


def _propagated(potentials: Potentials, pinned: Array | None) -> Array:
    """The anchoring is made for belief propagation. Exact inference would shift its cycles."""
    if 2 ** len(potentials.unary) <= MOST_ENUMERATED:
        return marginals(potentials, pinned)
    return Beliefs(potentials.pin(pinned)).nodes().T
