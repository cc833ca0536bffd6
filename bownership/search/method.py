"""What a search method provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.backbones.user import BackboneUser
from bownership.geometry.sizes import size_with_area

THUMBNAIL_SIDE = 32
Tables = dict[str, Array]
Details = Callable[[Array], list[Array]]  # reads the `detail` of the given rows of the index


@dataclass(frozen=True)
class Description:
    vector: Array  # is compared with every image in the index
    detail: Array = field(default_factory=lambda: np.zeros(0))  # only with a shortlist


class Method(BackboneUser, ABC):
    @abstractmethod
    def describe(self, photo: Image.Image, mask: Array | None = None) -> Description: ...

    def prepare(self, vectors: Array) -> Tables:
        """What `score` needs, from the (N, D) vectors of a whole index."""
        return {"vectors": vectors.astype(np.float32)}

    @abstractmethod
    def score(self, query: Description, tables: Tables, details: Details, top: int) -> Array:
        """(N,) how like the query each image is, up to 1. At least the best `top` are exact."""


def shrink(photo: Image.Image, pixels: int) -> Image.Image:
    """The photo with about that many pixels, and at least 24 each way."""
    size = size_with_area(photo.size, pixels, smallest=24)
    return photo.resize(size, Image.Resampling.HAMMING, reducing_gap=2)


def thumbnail(photo: Image.Image) -> Array:
    size = (THUMBNAIL_SIDE, THUMBNAIL_SIDE)
    return np.asarray(photo.resize(size, Image.Resampling.BILINEAR, reducing_gap=3).convert("L"))


def unit(vectors: Array) -> Array:
    return np.asarray(
        vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32
    )


def best_rows(scores: Array, count: int) -> Array:
    """The rows with the highest scores, best first."""
    rows = (
        np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    )
    return np.asarray(rows[np.lexsort((rows, -scores[rows]))])
