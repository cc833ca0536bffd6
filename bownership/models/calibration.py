"""Finds how far to trust the networks on images that they have not seen."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import block_diag

from bownership.arrays import Array, offsets_of
from bownership.crf import Potentials, marginals
from bownership.cues.groups import photo_groups
from bownership.models.augmentation import View
from bownership.models.contour import ContourModel
from bownership.models.contour_graph import SIGNS, ContourGraph

_SCALES = (0.4, 1.3)  # the least and the most
_PRIOR_BORDERS = 30  # with fewer than about this many, the scale stays near what it was
_LEAST_WEIGHT = 0.4  # a fainter label is a guess
_TIE = 0.1  # from a half


def calibrated(model: ContourModel, views: Sequence[View]) -> Array:
    """The model's `crf`, with the unary scales under which the views' borders are most likely."""
    if not views:
        return model.crf
    hidden = (set[str](), photo_groups(model.cues))
    pairs = zip(hidden, model.crf, strict=True)
    return np.array([(_unary_scale(model, views, *pair), pair[1][1]) for pair in pairs])


def _unary_scale(model: ContourModel, views: Sequence[View], hidden: set[str], crf: Array) -> float:
    from scipy.optimize import minimize_scalar  # slow to import

    graphs, scores = zip(*(model.score(view.cues, hidden) for view in views), strict=True)
    starts = offsets_of(np.array([len(each.owner) for each in scores]))
    parts = [
        g.potentials(s.owner, crf[1] * s.coupling) for g, s in zip(graphs, scores, strict=True)
    ]
    edges = np.concatenate([part.edges + n for part, n in zip(parts, starts, strict=False)])
    unary, pairwise = (np.concatenate([vars(p)[n] for p in parts]) for n in ("unary", "pairwise"))
    means = block_diag([graph.shares.T for graph in graphs], "csr")
    wanted = np.concatenate([_votes(*each) for each in zip(views, graphs, strict=True)])

    def loss(scale: float) -> float:
        found = means @ marginals(Potentials(scale * unary, edges, pairwise))
        surprise = -(wanted * np.log(found + 1e-6)).sum()
        return float(surprise + _PRIOR_BORDERS * (scale - crf[0]) ** 2)

    return float(minimize_scalar(loss, bounds=_SCALES, options={"xatol": 0.01}).x)


def _votes(view: View, graph: ContourGraph) -> Array:
    """(B, 2) for each side's owning most of its border, which is what `probability` is about."""
    targets = view.targets
    weight = targets.owner_weight * (targets.owner_weight >= _LEAST_WEIGHT)
    labelled, lean = (
        graph.shares.T @ each for each in (weight, weight * (targets.first_owns - 0.5))
    )
    vote = np.sign(lean) * (np.abs(lean) > _TIE * labelled)
    counts = np.minimum(labelled * view.cues.side_length[0::2] / 10, 1)
    return np.asarray(counts[:, None] * (1 + np.outer(vote, SIGNS)) / 2)
