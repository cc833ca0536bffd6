"""The methods that describe a photo by one vector: `combined`, the default, and `deep`."""

import numpy as np
from PIL import Image

from bownership.arrays import Array, members
from bownership.backbones.dinov2 import Dinov2Small
from bownership.search.histograms import BINS, colour_and_texture
from bownership.search.method import Description, Details, Method, Tables, best_rows, unit

_NEIGHBOURS, _EXPANSIONS = 10, 2
_COMPONENTS, _WHITENING = 64, 0.4
_FEWEST_TO_WHITEN, _MOST_TO_FIT = 100, 5000
_NEAR_COPY = 0.9


def expanded_scores(query: Array, vectors: Array) -> Array:
    """Cosines to the query and its nearest neighbours together, which follows a theme better."""
    scores = direct = vectors @ query
    neighbours = min(_NEIGHBOURS, len(vectors) // 50)
    for _ in range(_EXPANSIONS if neighbours else 0):
        scores = vectors @ unit(query + vectors[best_rows(scores, neighbours)].sum(axis=0))
    # A near copy of the query must still come first.
    pull = np.clip((direct - _NEAR_COPY) / (1 - _NEAR_COPY), 0, 1)
    return np.asarray(scores + pull * (1 - scores) * direct)


class Combined(Method):
    def describe(self, photo: Image.Image, mask: Array | None = None) -> Description:
        return Description(colour_and_texture(photo))

    def prepare(self, vectors: Array) -> Tables:
        """Weigh the histograms alike, and then weigh up the ways in which few images differ."""
        mean, projection = np.zeros(sum(BINS), np.float32), np.eye(sum(BINS), dtype=np.float32)
        sample = vectors[:: 1 + len(vectors) // _MOST_TO_FIT].astype(np.float32)
        if len(np.unique(sample, axis=0)) >= _FEWEST_TO_WHITEN:
            mean, spread, part = sample.mean(axis=0), sample.std(axis=0), members(np.array(BINS))[0]
            scale = 1 / (spread + 0.3 * (np.bincount(part, spread) / BINS)[part] + 1e-4)
            scale /= np.sqrt(np.bincount(part, (spread * scale) ** 2) + 1e-4)[part]
            scaled = (sample - mean) * scale
            variance, axes = (
                found[..., -_COMPONENTS:] for found in np.linalg.eigh(scaled.T @ scaled)
            )
            weight = np.maximum(variance, 1e-3 * variance[-1] + 1e-9) ** (-_WHITENING / 2)
            projection = (scale[:, None] * axes * weight).astype(np.float32)
        parts = np.array_split(vectors, 1 + len(vectors) // _MOST_TO_FIT)
        projected = np.concatenate([unit((part - mean) @ projection) for part in parts])
        return {"vectors": projected, "mean": mean, "projection": projection}

    def score(self, query: Description, tables: Tables, details: Details, top: int) -> Array:
        return expanded_scores(self.project(query, tables), tables["vectors"])

    @staticmethod
    def project(query: Description, tables: Tables) -> Array:
        return unit((query.vector - tables["mean"]) @ tables["projection"])


class Deep(Method):
    @property
    def backbone_names(self) -> tuple[str, ...]:
        return (Dinov2Small.name,)

    def describe(self, photo: Image.Image, mask: Array | None = None) -> Description:
        return Description(unit(Dinov2Small(self.runtime).summary(photo)))

    def score(self, query: Description, tables: Tables, details: Details, top: int) -> Array:
        return expanded_scores(query.vector, tables["vectors"])
