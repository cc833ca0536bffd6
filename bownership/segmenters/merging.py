"""Merges basins in rounds, by a small network's judgement of which borders people would draw."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.networks.optimiser import Weights
from bownership.networks.perceptron import perceptron
from bownership.segmenters import basins
from bownership.segmenters.basins import AREA
from bownership.segmenters.graph import RegionGraph

_QUICK_ROUNDS_UNTIL = 1500  # regions; above this, colour alone decides well enough

# Log-odds that people would keep the two regions of each edge apart.
EdgeScorer = Callable[[RegionGraph], Array]


@dataclass(frozen=True)
class Merger:
    """`weights` has "mean" and "spread" for the cues, three layers, and the "threshold"."""

    weights: dict[str, Array]

    def __call__(self, graph: RegionGraph) -> Array:
        cues = (merge_cues(graph) - self.weights["mean"]) / self.weights["spread"]
        return merge_scores(self.weights, cues)

    def merge(self, graph: RegionGraph, regions: int | None = None) -> RegionGraph:
        """Stop at that many `regions`, or else where people would."""
        limit = np.inf if regions else float(self.weights["threshold"][0])
        *_, last = rounds(graph, self, regions or 1, limit)
        return last


def merge_scores(weights: Weights, cues: Array) -> Array:
    hidden = [(weights[layer], weights[f"{layer}.bias"]) for layer in ("first", "second")]
    return perceptron(cues, hidden, weights["output"])


def rounds(
    graph: RegionGraph, score: EdgeScorer, fewest: int = 1, limit: float = np.inf
) -> Iterator[RegionGraph]:
    """The graph that `score` sees in each round, and the last one."""
    while len(graph) > max(fewest, _QUICK_ROUNDS_UNTIL):
        graph = graph.merge(colour_cost(graph), min(len(graph) * 2 // 5, len(graph) - fewest))
    while True:
        yield graph
        share = 0.35 if len(graph) > 200 else 0.2  # the last merges matter most
        most = min(max(1, int(share * len(graph))), len(graph) - fewest)
        if most <= 0 or (merged := graph.merge(score(graph), most, limit)) is graph:
            return
        graph = merged


def colour_cost(graph: RegionGraph) -> Array:
    area = graph.sums[:, AREA]
    colour = graph.sums[:, basins.COLOUR] / area[:, None] * np.array([1, 1.5, 1.5], np.float32)
    first, second = graph.edges.T
    step = colour[first] - colour[second]
    strength = graph.edge_sums[:, basins.CONTRAST].sum(axis=1) / graph.edge_sums[:, basins.LENGTH]
    return np.asarray(
        (np.sqrt(np.vecdot(step, step)) + strength) * np.sqrt(np.minimum(area[first], area[second]))
    )


def merge_cues(graph: RegionGraph) -> Array:
    """(E, cues) about each edge, its smaller region, its larger one, and how they differ."""
    area = graph.sums[:, AREA]
    means = graph.sums / area[:, None]
    length = graph.edge_sums[:, basins.LENGTH]
    along = graph.edge_sums / length[:, None]
    ends = graph.edges.ravel()
    perimeter = np.bincount(ends, np.repeat(length, 2), len(graph)).astype(np.float32)
    strength = along[:, basins.STEEPNESS]
    usual = (
        np.bincount(ends, np.repeat(strength * length, 2), len(graph)).astype(np.float32)
        / perimeter
    )
    spread = np.sqrt(
        np.maximum(means[:, basins.COLOUR_SQUARED] - means[:, basins.COLOUR] ** 2, 0) + 1e-4
    )
    about = np.column_stack(
        [
            np.log(area),
            np.log(perimeter / np.sqrt(area)),
            usual,
            np.sqrt(graph.sums[:, basins.FRAME] / perimeter),
            means[:, basins.Y],
            means[:, basins.COLOUR],
            means[:, basins.TEXTURE],
            np.log(spread),
        ]
    )
    swap = area[graph.edges[:, 0]] > area[graph.edges[:, 1]]
    small, large = np.where(swap, graph.edges.T[::-1], graph.edges.T)
    apart = np.abs(means[small, : basins.TEXTURE.stop] - means[large, : basins.TEXTURE.stop])
    roots = np.sqrt(means[:, basins.HISTOGRAMS[0].start : basins.BACKBONE.start])
    starts = [part.start - basins.HISTOGRAMS[0].start for part in basins.HISTOGRAMS]
    overlap = np.add.reduceat(roots[small] * roots[large], starts, axis=1)
    columns = [
        np.log(length),
        np.sqrt(length / perimeter[small]),
        np.sqrt(length / perimeter[large]),
        np.full(len(length), np.log(len(graph)), np.float32),
        np.arcsinh(30 * along[:, basins.UPRIGHT]),
        np.arcsinh(30 * along[:, basins.CONTRAST]),
        strength,
        np.log(along[:, basins.COARSER] + 0.003),
        about[small],
        about[large],
        np.sqrt(apart[:, basins.X :]),
        np.log(apart[:, basins.COLOUR] / (spread[small] + spread[large]) + 0.1),
        np.sqrt(np.maximum(1 - overlap, 0)),
    ]
    if graph.sums.shape[1] > basins.BACKBONE.start:
        deep = means[:, basins.BACKBONE].reshape(len(graph), -1, basins.FOLDED_WIDTH)
        size = np.sqrt(np.vecdot(deep, deep)) + 1e-6
        cosine = np.vecdot(deep[small], deep[large]) / (size[small] * size[large])
        columns += [np.sqrt(np.maximum(1 - cosine, 0)), size[small], size[large]]
    return np.column_stack(columns)
