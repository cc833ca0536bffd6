"""Cuts traced borders into parts, each of which is then a border of its own.

A *cut* is the number of the crack that starts a part, among all the cracks of the whole borders.
"""

from dataclasses import dataclass, replace

import numpy as np

from bownership.arrays import Array, group_means, members, offsets_of
from bownership.geometry.borders import Borders

NO_CUTS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Parts:
    borders: Borders  # two parts of one border meet with two arms, as a loop meets itself
    of_crack: Array  # (C,) the part of each crack of the whole borders
    cuts: Array

    def means(self, at_cracks: Array) -> Array:
        return group_means(self.of_crack, at_cracks, len(self.borders))


def cut_borders(whole: Borders, cuts: Array) -> Parts:
    """A loop's first part starts at its first cut, so its last part may run over its old start."""
    first_cracks = whole.first_cracks
    if not len(cuts):
        return Parts(whole, whole.of_crack, NO_CUTS)
    is_cut = np.zeros(len(whole), bool)
    is_cut[whole.of_crack[cuts]] = True
    starts = np.union1d(cuts, first_cracks[:-1][~(whole.closed & is_cut)])
    border = whole.of_crack[starts]
    bounds = offsets_of(np.bincount(border))
    first, last = bounds[:-1], bounds[1:] - 1
    stops = np.roll(starts, -1)
    stops[last] = starts[first] + whole.lengths

    part, place = members(stops - starts + 1)
    steps, length = (starts - first_cracks[border])[part] + place, whole.lengths[border][part]
    steps -= length * (steps > length)
    of_crack = np.empty(first_cracks[-1], np.int64)
    is_crack = place < (stops - starts)[part]
    of_crack[(first_cracks[border][part] + steps % length)[is_crack]] = part[is_crack]

    # Within a border, a part's start meets the end of the one before.
    next_arm = np.arange(2 * len(starts)) + np.tile([-1, 1], len(starts))
    ends = np.column_stack([2 * first, 2 * last + 1]).ravel()
    next_arm[ends] = ends[whole.next_arm]
    parts = replace(
        whole,
        side_region=whole.side_region.reshape(-1, 2)[border].ravel(),
        points=whole.points[whole.offsets[border][part] + steps],
        offsets=offsets_of(stops - starts + 1),
        closed=(whole.closed & (first == last))[border],
        next_arm=next_arm,
    )
    return Parts(parts, of_crack, cuts)


def cuts_between(whole: Borders, at_cracks: Array) -> Array:
    """Wherever the (C,) values change along a border."""
    before = np.roll(at_cracks, 1)
    first, last = whole.first_cracks[:-1], whole.first_cracks[1:] - 1
    before[first] = at_cracks[np.where(whole.closed, last, first)]
    return np.flatnonzero(at_cracks != before)


def spread(whole: Borders, at_cracks: Array) -> Array:
    """Each -1 among the (C,) values takes the nearest other value on its border, if any."""
    index, is_known = np.arange(len(at_cracks)), at_cracks >= 0
    before = np.maximum.accumulate(np.where(is_known, index, -1))
    after = np.minimum.accumulate(np.where(is_known, index, len(index))[::-1])[::-1]
    has_before = before >= whole.first_cracks[whole.of_crack]
    has_after = after < whole.first_cracks[whole.of_crack + 1]
    takes_after = has_after & (~has_before | (after - index < index - before))
    return np.asarray(at_cracks[np.select([takes_after, has_before], [after, before], index)])


def without_short_runs(
    whole: Borders, at_cracks: Array, shortest: float, weights: Array | None = None
) -> Array:
    """A run of equal values that weighs too little joins its neighbours, unless it weighs most."""
    starts = np.diff(at_cracks, prepend=-2) != 0
    starts[whole.first_cracks[:-1]] = True
    run = np.cumsum(starts) - 1
    length, longest = np.bincount(run, weights), np.zeros(len(whole))
    np.maximum.at(longest, whole.of_crack[starts], length)
    is_short = length[run] < np.minimum(shortest, longest[whole.of_crack])
    return spread(whole, np.where(is_short, -1, at_cracks))


def cuts_at(borders: Borders, border: Array, steps: Array) -> Array:
    """So many cracks from the start of each border. A place past an open border's end is no cut."""
    length = borders.lengths[border]
    is_inside = borders.closed[border] | ((steps > 0) & (steps < length))
    return np.unique((borders.first_cracks[border] + steps % length)[is_inside])
