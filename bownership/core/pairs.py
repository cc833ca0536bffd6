"""Sums up the borders between each two regions."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bownership.core.border import Border
from bownership.errors import InputError
from bownership.geometry.sizes import AREA_IN_UNITS, Size

# A speck is no longer than this many units. Beside a small region it is a share of its outline.
_SPECK_UNITS, _SPECK_SHARE, _SPECK_PIXELS = 4, 0.1, 4
# For both to be in front, each must own this share of their length, and be this sure.
_MUTUAL_SHARE, _MUTUAL_PROBABILITY = 0.1, 0.6
# The model's `occlusion` is low for any short border, since labellers pass over those. Only on a
# long one does that mean a marking or a shadow.
_LONG_UNITS = 30
_SUREST = 0.999
_LABELLED_LEAD = 1e6


@dataclass(frozen=True, slots=True)
class Pair:
    """Two regions that touch, and which is in front.

    Attributes
    ----------
    regions : (int, int)
        The mask's ids, the lower first.
    front : tuple of int
        One of the two, both where each hides a part of the other, or neither.
    probability : float
        That `front` is right. Where it names a region, this supposes that there is an occlusion.
    length : float
        Of all their borders, in the photo's pixels.
    occlusion : float or None
        The probability that either is in front.
    status : str
        "predicted", or "labelled" where a person gave all of `front`.
    lead : float
        Log-odds that the first region comes before the second, where one order must be chosen.

    Examples
    --------
    >>> pair = max(result.pairs(), key=lambda pair: pair.length)
    >>> pair.regions, pair.front, pair.claims
    ((2, 3), (3,), [(3, 2)])
    """

    regions: tuple[int, int]
    front: tuple[int, ...]
    probability: float
    length: float
    occlusion: float | None = None
    status: Literal["predicted", "labelled"] = "predicted"
    lead: float = field(default=0, repr=False)

    @property
    def claims(self) -> list[tuple[int, int]]:
        """Each region that is in front, with the one that it hides."""
        return [(front, self.regions[front == self.regions[0]]) for front in self.front]


_Measured = tuple[Border, float]


def find_pairs(borders: Sequence[Border], size: Size | None) -> list[Pair]:
    """In the order of their ids. Without a size, nothing is small enough to be a speck."""
    between: dict[tuple[int, int], list[_Measured]] = defaultdict(list)
    outline: dict[int, float] = defaultdict(float)
    for border, length in zip(borders, border_lengths(borders), strict=True):
        first, second = sorted(border.regions)
        between[first, second].append((border, length))
        outline[first] += length
        outline[second] += length
    unit = math.sqrt(math.prod(size or (0,)) / AREA_IN_UNITS)
    shortest = min(_SPECK_PIXELS, min(size or (0,)) / 4)
    pairs = []
    for (first, second), measured in sorted(between.items()):
        smaller = min(outline[first], outline[second])
        speck = max(shortest, min(_SPECK_UNITS * unit, _SPECK_SHARE * smaller))
        # A typed label may be a mere tick on its border.
        if _length(measured) > speck or any(b.status == "corrected" for b, _ in measured):
            pairs.append(_pair((first, second), measured, speck, _LONG_UNITS * unit))
    return pairs


def surer_than(pairs: Sequence[Pair], min_probability: float) -> list[Pair]:
    if not 0 <= min_probability <= 1:
        raise InputError(f"`min_probability=` must be from 0 to 1, not {min_probability}")
    return [pair for pair in pairs if pair.probability >= min_probability]


def border_lengths(borders: Sequence[Border]) -> list[float]:
    """Each `Border.length`, all at once. None is quite 0, so that it can be a weight."""
    if not borders:
        return []
    steps = np.diff(np.concatenate([border.points for border in borders]), axis=0)
    along = np.append(0, np.cumsum(np.hypot(*steps.T)))
    counts = np.array([len(border.points) for border in borders])
    last = np.cumsum(counts) - 1
    return list(np.maximum(along[last] - along[last - counts + 1], 1e-6).tolist())


def _pair(regions: tuple[int, int], measured: list[_Measured], speck: float, long: float) -> Pair:
    length = _length(measured)
    owned = [each for each in measured if each[0].status != "no-occlusion"]
    if not owned or (_length(owned) <= speck < length and not _labelled(owned)):
        return Pair(regions, (), 1.0, round(length, 1), 0.0, "labelled")
    labelled = _labelled(owned)
    labelled_sides = [_length(side) for side in _sides(regions, labelled)]
    share = sum(n * _owns(regions[0], border) for border, n in owned) / _length(owned)
    occlusion = 1.0 if labelled else _occlusion(measured)
    if labelled:
        lead = math.copysign(_LABELLED_LEAD, labelled_sides[0] - labelled_sides[1])
    else:
        odds = min(max(share, 1 - _SUREST), _SUREST)
        lead = math.log(odds / (1 - odds))
    front: tuple[int, ...]
    if occlusion is not None and occlusion < 0.5 and max(n for _, n in measured) >= long:
        front, probability = (), 1 - occlusion
    elif both := _mutual(regions, owned, speck):
        front, probability = regions, both
    else:
        front = (regions[lead < 0],)
        probability = 1.0 if labelled else max(share, 1 - share)
    is_labelled = bool(labelled) and all(labelled_sides[regions.index(each)] for each in front)
    return Pair(
        regions,
        front,
        round(probability, 3),
        round(length, 1),
        occlusion and round(occlusion, 3),
        "labelled" if is_labelled else "predicted",
        lead,
    )


def _mutual(regions: tuple[int, int], owned: list[_Measured], speck: float) -> float:
    """The probability that each hides a part of the other, or 0 if that is not the answer."""
    sides = _sides(regions, owned)
    if not all(sides):
        return 0
    least, probability = max(speck, _MUTUAL_SHARE * _length(owned)), 1.0
    for region, side, other in zip(regions, sides, sides[::-1], strict=True):
        if labelled := _labelled(side):
            if _length(labelled) <= speck < _length(_labelled(other)):
                return 0
            continue
        sure = sum(n * _owns(region, border) for border, n in side) / _length(side)
        if _length(side) <= least or sure < _MUTUAL_PROBABILITY:
            return 0
        probability *= sure
    return probability


def _occlusion(measured: list[_Measured]) -> float | None:
    total = 0.0
    for border, length in measured:
        if border.status != "no-occlusion":
            if border.occlusion is None:
                return None
            total += length * border.occlusion
    return total / _length(measured)


def _owns(region: int, border: Border) -> float:
    return border.probability if border.owner == region else 1 - border.probability


def _sides(regions: tuple[int, int], measured: list[_Measured]) -> list[list[_Measured]]:
    return [[each for each in measured if each[0].owner == region] for region in regions]


def _labelled(measured: list[_Measured]) -> list[_Measured]:
    return [each for each in measured if each[0].status != "predicted"]


def _length(measured: list[_Measured]) -> float:
    return sum(length for _, length in measured)
