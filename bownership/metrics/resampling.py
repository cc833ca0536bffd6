"""Intervals from resampling images."""

from collections.abc import Callable

import numpy as np

from bownership.arrays import Array

RESAMPLES = 1000


def resampled_interval(counts: Array, measure: Callable[[Array], float]) -> list[float] | None:
    """The 95% interval of a `measure` of the images' summed (images, ...) counts."""
    if len(counts) < 2:
        return None
    rng, flat = np.random.default_rng(0), counts.reshape(len(counts), -1).astype(float)
    draws = (rng.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
    totals = (np.bincount(drawn, minlength=len(counts)) @ flat for drawn in draws)
    found = [measure(total.reshape(counts.shape[1:])) for total in totals]
    return list(np.percentile(found, [2.5, 97.5]).tolist())
