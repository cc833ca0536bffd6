"""Compares models' owners with the truth of one image."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.core.labelling import Labelling, number_pairs
from bownership.core.reading import Reading

PRIOR = "corner prior"
SHORTEST_PAIR = 5  # labelled pixels; a shorter pair counts only towards pixel accuracy


@dataclass(frozen=True)
class ModelScore:
    """One model on one image."""

    counts: Array  # right pixels, labelled pixels, right pairs, labelled pairs
    cuts: Array  # where it split the traced borders. The others are for each part
    first_owns: Array
    occlusion: Array | None
    votes: Array  # (B, 2) how many labellings give each side as the owner
    lengths: Array  # in the mask's pixels
    occludes: Array  # 1 or 0 where all labellings agree that it does or does not, else -1

    def border_outcomes(self) -> tuple[Array, Array, Array]:
        """For each border and labelling: the model's confidence, if it is right, and the length."""
        border, side = np.divmod(np.repeat(np.arange(self.votes.size), self.votes.ravel()), 2)
        first_owns = self.first_owns[border]
        return (
            np.maximum(first_owns, 1 - first_owns),
            (first_owns < 0.5) == side,
            self.lengths[border],
        )


@dataclass(frozen=True)
class ScoredImage:
    name: str
    read: Callable[[], SegmentedImage]  # again, since a folder's pixels would not fit in memory
    folder: str
    scene: str | None
    scores: dict[str, ModelScore]  # by model, and for the corner prior
    unit: float  # in the mask's pixels
    accepted_from: str | None
    quality: float
    reading: Reading | None = None


def count_right(labelling: Labelling, right: Array) -> Array:
    """A pair is right if more than half of its labelled pixels are."""
    pair = number_pairs(np.column_stack([labelling.front, labelling.back]))
    total = np.bincount(pair)
    wins = (2 * np.bincount(pair, right) > total)[total >= SHORTEST_PAIR]
    return np.array([right.sum(), len(right), wins.sum(), len(wins)])
