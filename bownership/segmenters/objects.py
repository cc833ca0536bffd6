"""The `deep` segmenter: SAM's masks say which parts of the watershed make one object."""

from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image
from scipy.sparse import csr_array

from bownership.arrays import Array
from bownership.backbones.sam2 import Sam2Tiny
from bownership.core.features import FeatureSet
from bownership.geometry.regions import resized
from bownership.segmenters.basins import AREA, EVIDENCE, LENGTH, ON_FRAME, STRENGTH
from bownership.segmenters.graph import RegionGraph, cracks
from bownership.segmenters.merging import Strength, mean_strength, merge_weakest
from bownership.segmenters.watershed import WatershedSegmenter

_PROMPTS = 40
_PROMPT_LIMIT = 0.15  # parts with a weaker border between them share a prompt
_SAM_WEIGHT = 1.7
_UNDECIDED = 0.5  # the disagreement that leaves a border as strong as it is
_PRIOR_VOTES = 0.5
_LEAST_FIT = 0.68  # a mask's stability times its IoU with the regions in it, to be an object
_MOST_INNER = 1.05  # a border inside an object stays if it is this much stronger than the outline


class ObjectSegmenter(WatershedSegmenter):
    def features_of(self, photo: Image.Image, known: FeatureSet | None = None) -> FeatureSet:
        return self.detector.with_contours(photo, known)  # the `deep` model reads them next

    def merge(
        self,
        graph: RegionGraph,
        basins: Array,
        photo: Image.Image,
        features: FeatureSet,
        fewest: int,
    ) -> tuple[RegionGraph, Strength]:
        if len(graph) <= fewest:
            return graph, mean_strength
        parts = merge_weakest(graph, mean_strength, _PROMPT_LIMIT).region_of[basins]
        masks, quality = Sam2Tiny(self.runtime).masks(features[Sam2Tiny.name], _centres(parts))
        masks = masks.reshape(-1, *masks.shape[2:])
        stability = (masks > 1).sum(axis=(1, 2)) / np.maximum((masks > -1).sum(axis=(1, 2)), 1)
        inside = _pixels_inside(graph.region_of[basins], masks > 0)
        graph = replace(graph, sums=np.hstack([graph.sums, inside]))
        strength = partial(voted_strength, votes=quality.ravel() * stability)
        graph = merge_weakest(graph, strength, self.limit, fewest)
        # SAM's quality is left out here: it is low for a whole person prompted on a shirt.
        inner = partial(strength_against_outline, stability=stability)
        return merge_weakest(graph, inner, _MOST_INNER, fewest), strength


def voted_strength(graph: RegionGraph, votes: Array) -> Array:
    """A border is stronger the more of the masks that hold one side leave out the other."""
    first, second = (graph.sums[:, EVIDENCE] / graph.sums[:, AREA, None])[graph.edges.T]
    disagreement = (
        np.abs(first - second) @ votes / (np.maximum(first, second) @ votes + _PRIOR_VOTES)
    )
    return np.asarray(mean_strength(graph) * np.exp(_SAM_WEIGHT * (disagreement - _UNDECIDED)))


def strength_against_outline(graph: RegionGraph, stability: Array) -> Array:
    """Each border's strength over that of the best outline of an object that holds both sides."""
    pixels, area = graph.sums[:, EVIDENCE], graph.sums[:, AREA, None]
    holds = pixels > area / 2
    overlap = (pixels * holds).sum(axis=0) / (np.where(holds, area, pixels).sum(axis=0) + 1)
    first, second = holds[graph.edges.T]
    along = graph.edge_sums.T @ (first != second)
    # The frame counts as outline without strength, so that a backdrop is no object.
    outline = along[STRENGTH] / (along[LENGTH] + graph.sums[:, ON_FRAME] @ holds + 1)
    best = np.max((first & second) * outline * (stability * overlap > _LEAST_FIT), axis=1)
    return np.asarray(mean_strength(graph) / (best + 1e-6))


def _centres(parts: Array) -> Array:
    """(N, 2) the innermost point of each of the largest parts, as shares of the size."""
    from scipy import ndimage  # slow to import, and every run lists the segmenters

    is_inner = np.ones(parts.shape, bool)
    is_inner.flat[cracks(parts)] = False
    depth = ndimage.distance_transform_edt(np.pad(is_inner, 1))[1:-1, 1:-1]
    largest = np.argsort(-np.bincount(parts.ravel()), kind="stable")[:_PROMPTS]
    points = np.array(ndimage.maximum_position(depth, parts, largest)) + 0.5
    return np.asarray((points / parts.shape)[:, ::-1])


def _pixels_inside(labels: Array, masks: Array) -> Array:
    """(regions, masks): how many of each region's pixels are in each mask, of any size."""
    grid = np.arange(masks[0].size).reshape(masks[0].shape)
    cells = resized(grid, *labels.shape).ravel()
    pixels = csr_array(
        (np.ones(labels.size, np.float32), (labels.ravel(), cells)), (labels.max() + 1, grid.size)
    )
    return np.asarray(pixels @ masks.reshape(len(masks), -1).T.astype(np.float32))
