"""Flattens overlapping masks into one partition."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.limits import MAX_REGIONS, check_limit

_LARGEST_ID = 2**63 - 2


@dataclass(frozen=True)
class Cutout:
    """Some or all of one object's pixels."""

    id: int
    inside: Array  # (h, w) bool
    left: int = 0
    top: int = 0
    z: float = 0


def flatten(objects: Iterable[list[Cutout]], shape: tuple[int, int]) -> tuple[Array, int]:
    """Return the (H, W) id of the object that shows at each pixel, and the id where none does.

    The higher z shows. At equal z the smaller object shows, so that one nested in another stays;
    between equals, the later one does.
    """
    shown = np.zeros(shape, np.uint16)
    ranks = np.full((2, MAX_REGIONS + 1), -np.inf)
    ids = [0]
    for cutouts in filter(None, objects):
        check_limit(len(ids), MAX_REGIONS, "regions")
        area = sum(np.count_nonzero(cutout.inside) for cutout in cutouts)
        z = max(cutout.z for cutout in cutouts)
        ranks[:, len(ids)] = z, -area
        for cutout in cutouts:
            window, inside = _clip(cutout, shown)
            under = window[inside]
            wins = (ranks[0, under] < z) | ((ranks[0, under] == z) & (ranks[1, under] <= -area))
            window[inside] = np.where(wins, len(ids), under)
        check_limit(abs(cutouts[0].id), _LARGEST_ID, "as an id")
        ids.append(cutouts[0].id)
    ids[0] = 0 if 0 not in ids[1:] else min(ids) - 1
    kind = np.result_type(np.min_scalar_type(min(ids)), np.min_scalar_type(max(ids)))
    return np.array(ids, kind if kind.kind in "iu" else np.int64)[shown], ids[0]


def _clip(cutout: Cutout, canvas: Array) -> tuple[Array, Array]:
    inside = cutout.inside[max(0, -cutout.top) :, max(0, -cutout.left) :]
    window = canvas[max(0, cutout.top) :, max(0, cutout.left) :][: len(inside), : inside.shape[1]]
    return window, inside[: len(window), : window.shape[1]]
