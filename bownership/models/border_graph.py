"""The anchored model's CRF: a node for each border, whose label says which side owns it."""

import numpy as np

from bownership.arrays import Array, sigmoid
from bownership.crf import Graph, Potentials
from bownership.cues.tables import Cues

CUE_GROUP = "junctions"  # the edges read it, so every model must have it
_SIGNS = np.array([1.0, -1.0])  # label 0: the first side owns
_OWN_ANGLE_ROWS = slice(3, 6)  # of the junction cues, at the middle scale
_SUREST = 10.0  # log-odds
_LEAST_SCALE = 0.1
_UNARY_COUNT, _LINK_COUNT = 3, 9
WEIGHT_COUNT = _UNARY_COUNT + 2 * _LINK_COUNT


def border_graph(cues: Cues, scores: Array, occlusion: Array) -> Graph:
    """Link sides of one region that meet at a junction, and sides within one pair of regions.

    `scores` and `occlusion` are the network's (B,) log-odds.
    """
    length = np.log1p(cues.side_length[0::2]) - 3
    unary = scores[:, None] * np.column_stack(
        [np.ones(len(scores)), length, np.tanh(occlusion / 2)]
    )

    meeting, in_pair = _meeting_sides(cues), _paired_sides(cues)
    sides = np.concatenate([meeting, in_pair])
    edges = sides >> 1
    at_junction = np.arange(len(sides)) < len(meeting)
    angles = cues.tables["end", CUE_GROUP][_OWN_ANGLE_ROWS, 2 * sides[:, 0]]
    shorter, longer = np.sort(length[edges], axis=1).T
    by_junction = np.vstack([np.ones(len(sides)), *angles, shorter, longer]) * at_junction
    by_pair = np.vstack([np.ones(len(sides)), shorter, longer]) * ~at_junction
    links = np.vstack([by_junction, by_pair]).T

    # +1 under the label that puts the shared region in front.
    owns = _SIGNS[sides & 1][:, :, None] * _SIGNS
    first, second = owns[:, 0, :, None], owns[:, 1, None, :]
    # The first term rewards agreement. The second lets the CRF subtract the agreement that the
    # network's scores already predict, so that the first measures only how their errors correlate.
    expected = _SIGNS[sides & 1] * np.tanh(scores[edges] / 2)
    foreseen = first * expected[:, 1, None, None] + second * expected[:, 0, None, None]
    terms = np.stack([first * second, foreseen], axis=-1)
    pairwise = (terms[..., None] * links[:, None, None, None]).reshape(-1, 2, 2, 2 * _LINK_COUNT)
    return Graph(unary[:, None] * _SIGNS[:, None] / 2, edges, pairwise)


def anchored(potentials: Potentials, scores: Array) -> Potentials:
    """Rescale the edges so that their messages are uniform until a border is pinned.

    The network has already seen each border's neighbours, so ordinary messages would count that
    evidence twice. Each edge keeps its learned odds ratio, but gets the joint distribution whose
    marginals are its two nodes' own probabilities.
    """
    # The CRF may shrink one of the network's `scores`, but must not change its sign.
    scaled = np.sign(scores) * (potentials.unary[:, 0] - potentials.unary[:, 1])
    log_odds = np.sign(scores) * np.clip(scaled, _LEAST_SCALE * abs(scores), _SUREST)
    own = sigmoid(log_odds[:, None] * _SIGNS)
    first, second = own[potentials.edges.T]
    ratio = np.exp(np.clip(_SIGNS @ potentials.pairwise @ _SIGNS, -_SUREST, _SUREST))
    # Each cell of the table is the root of a quadratic, here in a form that loses no digits.
    ratio = ratio[:, None, None] ** np.outer(_SIGNS, _SIGNS)
    rows, columns = first[:, :, None], second[:, None, :]
    middle = 1 + (rows + columns) * (ratio - 1)
    root = np.sqrt(np.maximum(middle**2 - 4 * ratio * (ratio - 1) * rows * columns, 0))
    return Potentials(
        np.log(own), potentials.edges, np.log(2 * ratio / np.maximum(middle + root, 1e-12))
    )


def _meeting_sides(cues: Cues) -> Array:
    """(E, 2) each side that starts at a junction, and the side that leads into it."""
    side = np.arange(len(cues.next_arm))
    before = np.argsort(cues.next_arm) ^ 1
    return np.asarray(np.column_stack([side, before])[side >> 1 != before >> 1])


def _paired_sides(cues: Cues) -> Array:
    """(E, 2) each border with the longest in its pair: a star, which adds few cycles."""
    pair = cues.side_pair[0::2] >> 1
    order = np.lexsort((-cues.side_length[0::2], pair))
    longest = order[np.diff(pair[order], prepend=-1) > 0][pair]
    border = np.arange(len(pair))
    return np.asarray(2 * np.column_stack([border, longest])[border != longest])
