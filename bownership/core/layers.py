"""Orders regions from front to back, given who is in front of whom."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bownership.core.ordering import Arc, best_order
from bownership.core.pairs import Pair


@dataclass(frozen=True)
class Layers:
    """The regions of a result, from front to back.

    Attributes
    ----------
    order : list of int
        Region ids, front first.
    broken : list of int
        The borders that the order goes against, as indices.

    Examples
    --------
    >>> line = np.array([[0, 0], [1, 0]])
    >>> cycle = [((1, 2), 1, 0.9), ((2, 3), 2, 0.6), ((3, 1), 3, 0.8)]
    >>> bownership.Ownership([bownership.Border(*each, line) for each in cycle]).layers()
    Layers(order=[3, 1, 2], broken=[1])
    """

    order: list[int]
    broken: list[int]


def order_layers(
    nearness: Mapping[int, float], pairs: Sequence[Pair], backdrops: Mapping[int, float]
) -> list[int]:
    """`backdrops` has log-odds for lying behind. `nearness` has every region, and settles ties."""
    regions = sorted(nearness, key=lambda region: (backdrops.get(region, 0), -nearness[region]))
    return best_order(regions, _arcs(pairs, backdrops))


def group_layers(
    order: Sequence[int], pairs: Sequence[Pair], backdrops: Mapping[int, float], count: int
) -> list[list[int]]:
    """Cut the order into `count` planes: first before its backdrops, then where most is hidden."""
    place = {region: index for index, region in enumerate(order)}
    spans = np.array([sorted(map(place.__getitem__, pair.regions)) for pair in pairs], int)
    first, last = spans.reshape(-1, 2).T
    lengths = np.array([pair.length * bool(pair.front) for pair in pairs])
    is_cut = np.zeros(len(order), bool)  # after each region
    is_cut[-1:] = True
    objects = [index for index, region in enumerate(order) if region not in backdrops]
    if objects and count > 1:
        is_cut[objects[-1]] = True
    for _ in range(min(count, len(order)) - int(is_cut.sum())):
        plane = np.cumsum(is_cut) - is_cut
        inside = lengths * (plane[first] == plane[last])
        change = np.bincount(first, inside, len(order)) - np.bincount(last, inside, len(order))
        is_cut[np.argmax(np.where(is_cut, -np.inf, np.cumsum(change)))] = True
    ends = (np.flatnonzero(is_cut) + 1).tolist()
    return [list(order[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def _arcs(pairs: Sequence[Pair], backdrops: Mapping[int, float]) -> dict[Arc, float]:
    """Errors along one border go together, so its weight grows more slowly than its length."""
    arcs = {}
    for pair in pairs:
        first, second = pair.regions
        lead = pair.lead + backdrops.get(second, 0) - backdrops.get(first, 0)
        weight = abs(lead) * math.sqrt(pair.length + 1)
        if weight := weight * (1 if pair.occlusion is None else pair.occlusion):
            arcs[(first, second) if lead > 0 else (second, first)] = weight
    return arcs
