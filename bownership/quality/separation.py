"""How well a feature tells sources apart, beyond what chance gives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.quality.som import cell_centres
from bownership.quality.sources import FEATURES, MAP_SIDE, PictureFacts

SHUFFLES = 400
_LEVEL = 0.05 / len(FEATURES)  # the best of several features has several chances
_LEAST_SCORE, _HOPEFUL_SCORE = 0.1, 0.3


@dataclass(frozen=True)
class Separation:
    """Of one feature. A score is 0 at chance or below, and 1 where every window lies apart."""

    scores: dict[str, float]  # by source
    overall: float
    share: float  # of windows that lie apart: most of the nearest on the map share their source
    chance: float  # the same, when the sources are shuffled
    p_value: float

    @property
    def is_clear(self) -> bool:
        return self.p_value < _LEVEL and self.overall >= _LEAST_SCORE


def count_apart(picture: PictureFacts, sources: int, seed: int) -> Array:
    """(features, 1 + SHUFFLES, sources): windows that lie apart, as they are and then shuffled.

    Only the versions of one window swap sources, since other windows differ in what they show.
    """
    found = np.zeros((len(FEATURES), 1 + SHUFFLES, sources), np.int32)
    if not picture.cells:
        return found
    own, rng = picture.window_source.reshape(len(picture.images), -1), np.random.default_rng(seed)
    deals = np.array([own, *(rng.permuted(own, axis=0) for _ in range(SHUFFLES))])
    is_from = deals.reshape(len(deals), -1, 1) == np.arange(sources)
    # Neither a window nor its other versions vote, since what they show brings them together.
    place = np.arange(own.size) % own.shape[1]
    for feature, cells in enumerate(picture.cells.values()):
        centres = cell_centres(MAP_SIDE)[cells]
        away = np.where(place == place[:, None], np.inf, np.abs(centres - centres[:, None]))
        is_near = away < away.min(axis=1, keepdims=True) + 0.01
        votes = is_near.astype(np.float32) @ is_from
        found[feature] = (is_from & (2 * votes > is_near.sum(axis=1, keepdims=True))).sum(axis=1)
    return found


def separations(
    pictures: Sequence[PictureFacts], counts: Sequence[Array], sources: Sequence[str]
) -> dict[str, Separation]:
    """By feature. `counts` are each picture's, from `count_apart`."""
    everyone = np.concatenate([picture.window_source for picture in pictures])
    windows = np.bincount(everyone, minlength=len(sources))
    mapped, found = np.flatnonzero(windows), {}
    for feature, apart in zip(FEATURES, np.sum(counts, axis=0), strict=True) if len(mapped) else ():
        shares, pooled = apart[:, mapped] / windows[mapped], apart.sum(axis=1) / windows.sum()
        found[feature] = Separation(
            {sources[n]: _beyond_chance(each) for n, each in zip(mapped, shares.T, strict=True)},
            _beyond_chance(pooled),
            float(pooled[0]),
            float(pooled[1:].mean()),
            float(np.mean(pooled >= pooled[0])),
        )
    return found


def conclusion(found: dict[str, Separation]) -> str:
    if not found:
        return "No two sources have a picture of the same name, so they cannot be compared."
    clear = sorted(
        (name for name in found if found[name].is_clear), key=lambda n: -found[n].overall
    )
    if not clear:
        best = max(found, key=lambda name: found[name].overall)
        hope = f" {best} may, but it takes more pictures to be sure."
        return "No feature tells these sources apart better than chance." + hope * (
            found[best].overall >= _HOPEFUL_SCORE
        )
    best, *others = clear
    score = round(100 * found[best].overall)
    also = f" They also differ in: {', '.join(others)}." * bool(others)
    return f"These sources differ, most in {best}, which scores {score} of 100.{also}"


def _beyond_chance(shares: Array) -> float:
    chance = shares[1:].mean()
    return float(max(0, shares[0] - chance) / max(1 - chance, 1e-9))
