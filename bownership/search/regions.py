"""The `regions` method: integrated region matching on a shortlist."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.search import region_features as features
from bownership.search.method import Description, Details, Tables, best_rows
from bownership.search.vectors import Combined

# For colour, texture and shape: the weight, and the distance at which similarity falls to 1 / e.
WEIGHTS, SCALES = (0.6, 0.35, 0.05), (0.8, 25.0, 0.4)
_COLOUR_REACH = 25.0  # CIELAB distance at which two colours count as 1 / e alike


@dataclass(frozen=True, eq=False)
class RegionMatching(Combined):
    shortlist: int = 200

    def describe(self, photo: Image.Image, mask: Array | None = None) -> Description:
        detail = features.describe_regions(*features.region_labels(photo, mask))
        return Description(super().describe(photo).vector, detail)

    def score(self, query: Description, tables: Tables, details: Details, top: int) -> Array:
        rough = super().score(query, tables, details, top)
        rows = best_rows(rough, max(self.shortlist, top))
        others = np.array(details(rows), np.float32).reshape(len(rows), -1, features.WIDTH)
        ours = query.detail[query.detail[:, features.WEIGHT] > 0]
        scores = np.full(len(rough), -1.0)
        weights = ours[:, features.WEIGHT], others[..., features.WEIGHT]
        scores[rows] = match_regions(region_similarity(ours, others), *weights)
        return scores


def region_similarity(ours: Array, others: Array) -> Array:
    """(images, our regions, their regions) from 0 to 1."""
    from scipy.spatial.distance import cdist

    theirs = others.reshape(-1, features.WIDTH)
    distances = (
        _colour_distance(ours, theirs),
        cdist(ours[:, features.GABOR], theirs[:, features.GABOR], "cityblock"),
        cdist(ours[:, features.FOURIER], theirs[:, features.FOURIER]),
    )
    parts = (w * np.exp(-d / scale) for w, d, scale in zip(WEIGHTS, distances, SCALES, strict=True))
    return np.asarray(sum(parts)).reshape(len(ours), len(others), -1).transpose(1, 0, 2)


def match_regions(similarity: Array, ours: Array, theirs: Array) -> Array:
    """Pair the most similar regions first, giving each pair all the weight that both have left."""
    count, rows, columns = similarity.shape
    ours, theirs = np.tile(ours, (count, 1)), theirs.copy()
    image, total = np.arange(count), np.zeros(count)
    for _ in range(rows + columns - 1):  # each match uses up a region
        has_weight = (ours > 0)[:, :, None] & (theirs > 0)[:, None]
        row, column = np.divmod(
            np.where(has_weight, similarity, -1).reshape(count, -1).argmax(axis=1), columns
        )
        share = np.minimum(ours[image, row], theirs[image, column])
        total += share * similarity[image, row, column]
        ours[image, row] -= share
        theirs[image, column] -= share
    return total


def _colour_distance(ours: Array, theirs: Array) -> Array:
    """The quadratic histogram distance, which counts close colours as partly the same."""

    def overlap(first: Array, second: Array) -> Array:
        colours = [
            side[..., features.LAB].reshape(*side.shape[:-1], -1, 3) for side in (first, second)
        ]
        apart = sum(
            (colours[0][..., :, None, c] - colours[1][..., None, :, c]) ** 2 for c in range(3)
        )
        alike = np.exp(-np.sqrt(apart) / _COLOUR_REACH)
        return np.asarray(
            np.einsum(
                "...i,...ij,...j", first[..., features.SHARES], alike, second[..., features.SHARES]
            )
        )

    squared = (
        overlap(ours, ours)[:, None]
        + overlap(theirs, theirs)
        - 2 * overlap(ours[:, None], theirs[None])
    )
    return np.asarray(np.sqrt(np.maximum(squared, 0)))
