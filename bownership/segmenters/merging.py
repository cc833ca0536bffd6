"""Merges regions across their weakest borders."""

from collections.abc import Callable

import numpy as np

from bownership.arrays import Array
from bownership.segmenters.basins import AREA, LENGTH, ON_FRAME, STRENGTH
from bownership.segmenters.graph import RegionGraph

_SMALLEST_AREA = 150  # in pixels at the standard size
THINNEST = 6  # a region's area for each pixel that it has on the frame

# For each edge of a graph, how strong its border is.
Strength = Callable[[RegionGraph], Array]


def mean_strength(graph: RegionGraph) -> Array:
    return np.asarray(graph.edge_sums[:, STRENGTH] / graph.edge_sums[:, LENGTH])


def merge_weakest(
    graph: RegionGraph, strength: Strength, limit: float = np.inf, fewest: int = 1
) -> RegionGraph:
    """Until every border is stronger than `limit`, or the `fewest` regions are left."""
    while len(graph) > fewest:
        share = 0.5 if len(graph) > 300 else 0.2  # the last merges matter most
        most = min(max(1, int(share * len(graph))), len(graph) - fewest)
        if (merged := graph.merge(strength(graph), most, limit)) is graph:
            break
        graph = merged
    return graph


def absorb_scraps(graph: RegionGraph, strength: Strength, fewest: int = 1) -> RegionGraph:
    """Specks, and slivers along the frame, join a neighbour however strong their borders are."""
    while len(graph) > fewest:
        area = graph.sums[:, AREA]
        is_scrap = area < np.maximum(_SMALLEST_AREA, THINNEST * graph.sums[:, ON_FRAME])
        if not is_scrap.any():
            break
        graph = graph.merge(strength(graph), len(graph) - fewest, movers=is_scrap)
    return graph
