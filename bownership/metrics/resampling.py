"""Intervals from resampling images."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri, stdtrit

from bownership.arrays import Array

RESAMPLES = 1000
_TAIL = 0.025


def resampled_interval(
    counts: Array, measure: Callable[[Array], float], least: float = 0
) -> list[float] | None:
    """The 95% interval of a `measure`, from `least` to 1, of the summed (images, ...) counts."""
    if (images := len(counts)) < 2:
        return None
    rng, flat = np.random.default_rng(0), counts.reshape(images, -1).astype(float)
    draws = (rng.integers(images, size=images) for _ in range(RESAMPLES))
    totals = (np.bincount(drawn, minlength=images) @ flat for drawn in draws)
    found = [measure(total.reshape(counts.shape[1:])) for total in totals]
    value, ends = measure(counts.sum(axis=0)), np.quantile(found, [_TAIL, 1 - _TAIL])
    # A few images understate their own spread, so it is widened as in Student's t interval.
    wider = np.sqrt(images / (images - 1)) * stdtrit(images - 1, _TAIL) / ndtri(_TAIL)
    return list(np.clip(value + wider * (ends - value), least, 1).tolist())
