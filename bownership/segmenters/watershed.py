"""Segmenters that take the basins of an edge map, and merge them across their weakest borders."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.detectors.base import EdgeModel
from bownership.detectors.loading import load_edge_model
from bownership.segmenters.base import Segmenter
from bownership.segmenters.basins import cut_into_basins
from bownership.segmenters.graph import RegionGraph
from bownership.segmenters.merging import Strength, absorb_scraps, mean_strength, merge_weakest

_FAINT = 0.08  # weaker borders are noise


@dataclass(frozen=True, eq=False)
class WatershedSegmenter(Segmenter):
    edge_model: str  # a name or a file
    limit: float  # the weakest border that stays

    @property
    def detector(self) -> EdgeModel:
        return load_edge_model(self.edge_model).on(self.runtime)

    @property
    def backbone_names(self) -> tuple[str, ...]:
        return self.detector.backbone_names

    def partition(self, photo: Image.Image, features: FeatureSet, regions: int | None) -> Array:
        basins, graph = cut_into_basins(self.detector.contours(photo, features))
        fewest = regions or 1
        # Some are kept to spare, since scraps have yet to go.
        graph = merge_weakest(graph, mean_strength, _FAINT, 4 * regions if regions else 1)
        graph = absorb_scraps(graph, mean_strength, fewest)
        graph, strength = self.merge(graph, basins, photo, features, fewest)
        if regions:
            graph = merge_weakest(graph, strength, fewest=regions)
        return np.asarray(graph.region_of[basins])

    @abstractmethod
    def merge(
        self,
        graph: RegionGraph,
        basins: Array,
        photo: Image.Image,
        features: FeatureSet,
        fewest: int,
    ) -> tuple[RegionGraph, Strength]:
        """The regions that people would draw, and how to measure borders for any further merges."""

    def digest(self) -> str:
        return f"{self.detector.digest} {self.limit}"
