"""Traces every border of a mask along the cracks between its pixels.

A border has two *sides*. Side `2 * b` runs along border `b` from its first point to its last, and
side `2 * b + 1` runs back; each has its own region on the left as seen on screen. The twin of side
`s` is `s ^ 1`. Seen from the point where it starts, a side is an *arm* of that junction.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bownership.arrays import Array, members, offsets_of
from bownership.geometry.chains import order_chains
from bownership.geometry.regions import Regions, find_regions
from bownership.limits import MAX_BORDER_PIXELS, MAX_BORDERS, check_limit

_EAST, _SOUTH, _WEST, _NORTH = range(4)
_MANY_RUNS, _STRIP_RUNS = 500_000, 100_000


@dataclass(frozen=True)
class Borders:
    regions: Regions
    side_region: Array  # (2B,) the region of each side; a border's first side has the lower one
    points: Array  # (P, 2) pixel corners as x, y, one pixel apart, for all borders end to end
    offsets: Array  # (B + 1,) where each border starts in `points`
    closed: Array  # (B,) loops that touch no junction; their last point repeats their first
    next_arm: Array  # (2B,) the next arm clockwise; the arm itself at the image frame
    unlabelled: int | None = None  # the id, if any, of the pixels that belong to no object

    def __len__(self) -> int:
        return len(self.closed)

    @cached_property
    def lengths(self) -> Array:
        """(B,) the number of cracks in each border."""
        return np.diff(self.offsets) - 1

    @cached_property
    def first_cracks(self) -> Array:
        """(B + 1,) where each border starts among all cracks, and then their number."""
        return np.asarray(self.offsets - np.arange(len(self.offsets)))

    @cached_property
    def of_crack(self) -> Array:
        """The border that each crack is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def previous_arm(self) -> Array:
        return np.argsort(self.next_arm)

    @cached_property
    def pair(self) -> Array:
        """(B,) numbers the pairs of regions: borders between the same two share a number."""
        key = self.side_region[0::2] * len(self.regions) + self.side_region[1::2]
        return np.unique(key, return_inverse=True)[1]

    @property
    def side_ids(self) -> Array:
        """(B, 2) the mask's own ids on the left and right of each border."""
        ids: Array = self.regions.ids[self.side_region]
        return ids.reshape(-1, 2)

    def point_index(self, sides: Array, steps: Array | int) -> Array:
        """Where in `points` each side is after `steps` cracks."""
        border = sides >> 1
        first, last = self.offsets[border], self.offsets[border + 1] - 1
        return np.asarray(np.where(sides & 1, last - steps, first + steps))

    def middles(self) -> Array:
        """(B, 2) the centre of each border's middle crack, which no other border shares."""
        index = self.offsets[:-1] + self.lengths // 2
        return np.asarray((self.points[index] + self.points[index + 1]) / 2)

    def crack_centres(self) -> tuple[Array, Array, Array]:
        """For every crack: its border, its (N, 2) centre, and the (N, 2) step along it."""
        border = self.of_crack
        index = np.arange(len(border)) + border
        step = self.points[index + 1] - self.points[index]
        return border, self.points[index] + step / 2, step

    def polylines(self, place: Callable[[Array], Array] = np.asarray) -> list[Array]:
        """The exact course of each border, mapped by `place`, without points inside straights."""
        if not len(self):
            return []
        keep = np.ones(len(self.points), bool)
        bend = self.points[2:] - self.points[:-2]
        keep[1:-1] = (bend[:, 0] != 0) & (bend[:, 1] != 0)
        keep[self.offsets[:-1]] = keep[self.offsets[1:] - 1] = True
        kept, ends = place(self.points[keep]), np.cumsum(keep)[self.offsets[1:] - 1].tolist()
        return [kept[start:stop] for start, stop in zip([0, *ends], ends, strict=False)]


def trace_borders(mask: Array, unlabelled: int | None = None) -> Borders:
    """Trace the borders of an (H, W) integer mask. The image frame is no border.

    >>> trace_borders(np.array([[1, 2], [1, 2]])).polylines()[0].tolist()
    [[1, 2], [1, 0]]
    """
    regions = find_regions(mask)
    if len(regions.run_start) > _MANY_RUNS:
        _refuse_too_many(regions)
    corner, direction, left = _find_steps(regions)
    clockwise, degree = _sort_round_corners(corner, direction)
    before, forward = _link_steps(regions, clockwise, degree, left), _forward_steps(left)
    order, starts, closed = order_chains(before[forward] >> 1)
    check_limit(len(closed), MAX_BORDERS, "borders")
    steps = forward[order]
    arms = np.column_stack([steps[starts[:-1]], steps[starts[1:] - 1] ^ 1]).ravel()

    counts = np.diff(starts) + 1
    border, place = members(counts)
    is_last = place == counts[border] - 1
    leaving = steps[starts[border] + place - is_last] ^ is_last
    y, x = np.divmod(corner[leaving], mask.shape[1] + 1)

    sides = np.arange(len(arms))
    side_of_step = np.zeros(len(left), np.int64)
    side_of_step[arms] = sides
    next_arm = np.where(np.repeat(closed, 2), sides ^ 1, side_of_step[clockwise[arms]])
    points = np.column_stack([x, y]).astype(np.int32)
    return Borders(regions, left[arms], points, offsets_of(counts), closed, next_arm, unlabelled)


def _refuse_too_many(regions: Regions) -> None:
    """Tracing takes 200 bytes for each crack, so a busy mask's borders are first counted in strips.

    Only a loop that lies in two strips, or an end at the frame, is missed.
    """
    height, ends = len(regions.mask), 0
    rows = max(16, height * _STRIP_RUNS // len(regions.run_start))
    for top in range(0, height, rows):
        corner, direction, left = _find_steps(regions.strip(top, top + rows + 1))
        clockwise, degree = _sort_round_corners(corner, direction)
        before = _link_steps(regions, clockwise, degree, left)
        loops = order_chains(before[_forward_steps(left)] >> 1)[2].sum()
        ends += int(2 * loops + np.count_nonzero((before < 0) & (degree > 2)))
        check_limit(ends // 2, MAX_BORDERS, "or more borders")


def _forward_steps(left: Array) -> Array:
    """Of the two steps on a crack, borders follow the one with the lower region on its left."""
    return np.asarray(2 * np.arange(len(left) // 2) + (left[0::2] > left[1::2]))


def _find_steps(regions: Regions) -> tuple[Array, Array, Array]:
    """Steps `2c` and `2c + 1` cross crack `c` both ways: their corner, heading and left region."""
    mask = regions.mask
    width = mask.shape[1]
    row, column = np.divmod(regions.run_start, width)
    runs = np.flatnonzero(column)
    differs = mask[1:] != mask[:-1]
    check_limit(len(runs) + int(np.count_nonzero(differs)), MAX_BORDER_PIXELS, "border pixels")
    above = np.flatnonzero(differs)
    top_end = regions.run_start[runs] + row[runs]
    left_end = above + above // width + width + 1

    def interleave(down: Array, up: Array, east: Array, west: Array) -> Array:
        return np.concatenate([np.column_stack([down, up]), np.column_stack([east, west])]).ravel()

    corner = interleave(top_end, top_end + width + 1, left_end, left_end + 1)
    direction = np.repeat([[_SOUTH, _NORTH], [_EAST, _WEST]], [len(runs), len(above)], 0).ravel()
    left = interleave(
        regions.run_region[runs],
        regions.run_region[runs - 1],
        regions.at(above),
        regions.at(above + width),
    )
    return corner, direction, left


def _sort_round_corners(corner: Array, direction: Array) -> tuple[Array, Array]:
    """For each step, the next one clockwise out of its corner, and how many leave that corner."""
    order = np.argsort(corner * 4 + direction)
    first = np.flatnonzero(np.diff(corner[order], prepend=-1))
    counts = np.diff(first, append=len(order))
    following = np.arange(1, len(order) + 1)
    following[first + counts - 1] = first
    clockwise, degree = np.empty_like(order), np.empty_like(order)
    clockwise[order] = order[following]
    degree[order] = np.repeat(counts, counts)
    return clockwise, degree


def _link_steps(regions: Regions, clockwise: Array, degree: Array, left: Array) -> Array:
    """The step that comes before each within its border, or -1 at a junction or the frame."""
    before = np.where(degree == 2, clockwise ^ 1, -1)
    # Two regions that cross like a chequerboard make no junction. The smaller stays connected,
    # so that a thin diagonal line has one outline and not one for each pixel.
    step = np.flatnonzero(degree == 4)
    opposite = clockwise[clockwise[step]]
    crossing = (left[step] == left[opposite]) & (left[step ^ 1] == left[opposite ^ 1])
    step, opposite = step[crossing], opposite[crossing]
    rank = regions.areas * len(regions) + np.arange(len(regions))
    left_connected = rank[left[step]] < rank[left[step ^ 1]]
    before[step] = clockwise[np.where(left_connected, step, opposite)] ^ 1
    return before
