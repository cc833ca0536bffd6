"""The `fast` and `deep` models: networks give the potentials of a CRF over stretches of contour."""

from collections.abc import Collection

import numpy as np

from bownership.arrays import Array, sigmoid
from bownership.crf import Potentials, marginals
from bownership.cues.stations import stretch_of_cracks
from bownership.cues.tables import Cues
from bownership.geometry.borders import Borders
from bownership.models.contour_graph import ContourGraph, contour_graph
from bownership.models.inputs import prepare_inputs
from bownership.models.learned import PARTNER_SHARE, LearnedModel
from bownership.models.network import Run
from bownership.models.prediction import Prediction
from bownership.models.stretch_network import Scores, score_stretches, stretch_shapes

_LEAST_PROBABILITY = 1e-12


class ContourModel(LearnedModel):
    """Its `crf` scales the networks' unary and pairwise terms, which calibrates them."""

    architecture = "contour network"
    crf_weights, needed_group = 2, "bends"
    weight_shapes = staticmethod(stretch_shapes)

    def predict_from(self, cues: Cues, borders: Borders, seen: int) -> Prediction:
        def crf(hidden: Collection[str] = ()) -> tuple[Potentials, Array]:
            graph, scores = self.score(cues, hidden)
            unary, pairwise = self.crf[seen]
            potentials = graph.potentials(unary * scores.owner, pairwise * scores.coupling)
            return potentials, scores.occlusion

        def reasons() -> dict[str, Array]:
            groups, with_all = dict.fromkeys(g for _, g in cues.tables), _log_odds(potentials)
            return {group: with_all - _log_odds(crf({group})[0]) for group in groups}

        potentials, occlusion = crf()
        occludes = sigmoid(occlusion) if self.knows_occlusion else None
        return Prediction(borders, stretch_of_cracks(borders), potentials, occludes, reasons)

    def score(self, cues: Cues, hidden: Collection[str] = ()) -> tuple[ContourGraph, Scores]:
        """The mean of the networks, without the `hidden` groups of cues."""
        hidden = {*hidden, *self.withheld}
        inputs = prepare_inputs([cues], self.scaling, [hidden])
        graph, share = contour_graph(inputs), PARTNER_SHARE if self.partner else 0
        found = [score_stretches(Run(weights), inputs, graph) for weights in self.networks]
        shares = [(1 - share) / len(found)] * len(found)
        if isinstance(self.partner, ContourModel):
            found, shares = [*found, self.partner.score(cues, hidden)[1]], [*shares, share]
        columns = zip(*(vars(each).values() for each in found), strict=True)
        return graph, Scores(*(np.dot(shares, column) for column in columns))


def _log_odds(potentials: Potentials) -> Array:
    return np.asarray(np.log(marginals(potentials) + _LEAST_PROBABILITY) @ [1, -1])
