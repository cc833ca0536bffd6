"""Murashov's method: merge SLIC superpixels, and stop where the result is least redundant."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.segmenters.base import Segmenter
from bownership.segmenters.graph import RegionGraph, cracks, pool_edges, sum_rows

SUPERPIXELS = 600
THRESHOLDS = np.arange(0, 41.0)  # CIELAB distance between the mean colours of neighbours
_GREYS = 256
_AREA, _LAB = 0, slice(1, 4)  # columns of a region's sums


@dataclass(frozen=True)
class Level:
    region_of: Array  # (superpixels,)
    redundancy: float

    @property
    def segments(self) -> int:
        return int(self.region_of.max()) + 1


class RedundancySegmenter(Segmenter):
    def partition(self, photo: Image.Image, features: FeatureSet, regions: int | None) -> Array:
        if regions:
            labels, graph = superpixel_graph(photo)
            return np.asarray(merge_by_colour(graph, regions).region_of[labels])
        labels, levels = merge_levels(photo)
        return np.asarray(least_redundant(levels).region_of[labels])

    def digest(self) -> str:
        return "redundancy"


def merge_levels(photo: Image.Image) -> tuple[Array, list[Level]]:
    """The superpixels of a photo, and their grouping under each threshold that changes it."""
    labels, graph = superpixel_graph(photo)
    grey = np.asarray(photo.convert("L")).ravel()
    counts = np.bincount(labels.ravel() * _GREYS + grey, minlength=len(graph) * _GREYS).reshape(
        -1, _GREYS
    )
    levels: list[Level] = []
    for threshold in THRESHOLDS:
        graph = merge_by_colour(graph, limit=float(threshold))
        if not levels or len(graph) < levels[-1].segments:
            levels.append(Level(graph.region_of, redundancy(sum_rows(graph.region_of, counts))))
    return labels, levels


def superpixel_graph(photo: Image.Image) -> tuple[Array, RegionGraph]:
    from skimage.color import rgb2lab
    from skimage.segmentation import slic

    lab = rgb2lab(np.asarray(photo, np.float32) / 255)
    labels = slic(np.asarray(photo), SUPERPIXELS, compactness=10, start_label=0)
    sums = sum_rows(labels.ravel(), np.column_stack([np.ones(labels.size), lab.reshape(-1, 3)]))
    ends = labels.ravel()[cracks(labels)]
    return labels, RegionGraph(
        np.arange(len(sums)), sums, *pool_edges(ends, np.ones((len(ends), 1)))
    )


def merge_by_colour(graph: RegionGraph, fewest: int = 1, limit: float = np.inf) -> RegionGraph:
    while len(graph) > fewest:
        colours = graph.sums[:, _LAB] / graph.sums[:, _AREA, None]
        cost = np.linalg.norm(colours[graph.edges[:, 0]] - colours[graph.edges[:, 1]], axis=1)
        merged = graph.merge(cost, min(1 + len(graph) // 10, len(graph) - fewest), limit)
        if merged is graph:
            break
        graph = merged
    return graph


def redundancy(counts: Array) -> float:
    """R = H(V|U) / H(V), from the (segments, 256) counts of grey level U in each segment.

    V is the segment's mean grey level. A V that is constant carries nothing, and has R = 1.
    """
    means = np.rint(counts @ np.arange(_GREYS) / counts.sum(axis=1)).astype(int)
    joint = sum_rows(means, counts / counts.sum())
    of_v = _entropy(joint.sum(axis=1))
    return (_entropy(joint) - _entropy(joint.sum(axis=0))) / of_v if of_v > 1e-9 else 1.0


def least_redundant(levels: list[Level]) -> Level:
    return min(reversed(levels), key=lambda level: level.redundancy)


def _entropy(shares: Array) -> float:
    shares = shares[shares > 0]
    return float(-(shares * np.log2(shares)).sum())
