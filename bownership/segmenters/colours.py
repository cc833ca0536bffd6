"""The `learned` segmenter: regions' colours say which borders of the watershed matter."""

from dataclasses import replace

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.segmenters.basins import AREA, EVIDENCE
from bownership.segmenters.graph import RegionGraph
from bownership.segmenters.merging import Strength, mean_strength, merge_weakest
from bownership.segmenters.watershed import WatershedSegmenter

_NOISE = 20  # a variance, in levels squared
_COLOUR_WEIGHT = 0.3
_USUAL_AREA, _AREA_WEIGHT = 3000, 0.05  # a smaller region needs a stronger border to stay


class ColourSegmenter(WatershedSegmenter):
    def merge(
        self,
        graph: RegionGraph,
        basins: Array,
        photo: Image.Image,
        features: FeatureSet,
        fewest: int,
    ) -> tuple[RegionGraph, Strength]:
        region = graph.region_of[basins].ravel()
        planes = [np.asarray(band, float).ravel() for band in photo.convert("YCbCr").split()]
        moments = [np.bincount(region, plane**power) for power in (1, 2) for plane in planes]
        graph = replace(graph, sums=np.column_stack([graph.sums, *moments]))
        return merge_weakest(graph, colour_strength, self.limit, fewest), colour_strength


def colour_strength(graph: RegionGraph) -> Array:
    """A border is stronger the more its regions' colours differ, against their own spread."""
    means, squares = np.hsplit(graph.sums[:, EVIDENCE] / graph.sums[:, AREA, None], 2)
    first, second = means[graph.edges.T]
    spread = (squares - means**2)[graph.edges.T].sum(axis=0) + _NOISE
    contrast = ((first - second) ** 2 / spread).sum(axis=1)
    size = graph.sums[graph.edges, AREA].min(axis=1) / _USUAL_AREA
    return np.asarray(mean_strength(graph) * (1 + contrast) ** _COLOUR_WEIGHT * size**_AREA_WEIGHT)
