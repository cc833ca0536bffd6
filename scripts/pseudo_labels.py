"""Owners for the borders that nobody has labelled, from the shipped `deep` models.

Each function gives targets for every stretch. `maps` are an edge model's, as `Features`.
"""

from functools import cache

import numpy as np
from scipy.special import expit, logit

from bownership import load_model
from bownership.arrays import window_sums
from bownership.core.targets import Targets
from bownership.cues.edges import on_border
from bownership.cues.stations import place_stations, stretch_of_cracks
from bownership.detectors.contours import unweighted
from bownership.geometry.borders import trace_borders
from bownership.geometry.outlines import find_outlines
from bownership.pipeline.examples import stretches
from bownership.segmenters.basins import cut_into_basins
from bownership.segmenters.merging import absorb_scraps, mean_strength, merge_weakest

BESIDE_LABELS = 0.3  # their weight in an image that has real labels too
FACING, STRENGTH, ANY_BORDER = 0, 3, 4  # rows of `on_border`
SUREST = 0.998


def from_edges(borders, maps):
    stations = place_stations(borders, find_outlines(borders))
    cues = on_border(maps, stations)[:, 0::2]
    edge, boundary = unweighted(cues[[STRENGTH, ANY_BORDER]])
    columns = np.column_stack([np.tanh(cues[FACING]) * edge, edge, np.maximum(edge, boundary)])
    lean, edge, boundary = window_sums(columns, stations.side[0::2] >> 1, 2).T + 1e-6
    parts, stretch = stretches(borders), stretch_of_cracks(borders)
    return _targets(*(parts.means(v[stretch]) for v in (0.5 + lean / edge / 2, edge / boundary)))


def from_both(borders, maps, photo, features):
    """The mean log-odds of the border model and the edge model, whose errors differ."""
    parts, edges = stretches(borders), from_edges(borders, maps)
    deep = _teacher().predict(borders, photo, features).decode_parts(parts)
    both = np.array([(deep.first_owns, deep.occlusion), (edges.first_owns, edges.occludes)])
    return _targets(*expit(logit(both.clip(1 - SUREST, SUREST)).mean(axis=0)))


def filled_in(labels, guess):
    """Where depth jumps there is an occlusion. The guess stands in everywhere else."""
    known = labels.owner_weight
    rest = BESIDE_LABELS * (1 - known)
    guessed = rest * guess.owner_weight
    return Targets(
        (labels.first_owns * known + guess.first_owns * guessed) / (known + guessed + 1e-9),
        known + guessed,
        (known + rest * guess.occludes) / (known + rest),
        BESIDE_LABELS * known + rest,
    )


def regions_from_edges(maps, seed):
    """As a segmenter would give them, some finer and some coarser."""
    labels, graph = cut_into_basins(np.moveaxis(maps.grid, 2, 0).astype(np.float32, order="C"))
    limit = np.random.default_rng(seed).uniform(0.25, 0.5)
    graph = absorb_scraps(merge_weakest(graph, mean_strength, limit), mean_strength)
    return trace_borders(graph.region_of[labels] + 1)


@cache
def _teacher():
    return load_model("deep")


def _targets(first_owns, occludes):
    return Targets(first_owns, occludes, occludes, np.ones(len(first_owns)))
