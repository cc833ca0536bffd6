"""Junctions, the Ts among them, L corners, and the prior that they vote for."""

from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array, members
from bownership.geometry.borders import Borders

ARM_UNITS = 8.0
T_BAR_TOLERANCE = np.radians(35)
T_SMALLEST_ANGLE = np.radians(15)
L_LARGEST_ANGLE = np.radians(105)
_SHORTEST_ARM_PIXELS = 4  # below this, the pixel staircase itself has right angles


@dataclass(frozen=True)
class Corners:
    """Ts or Ls. Each votes for the region in front on the sides that it lists."""

    points: Array  # (N, 2) x, y
    sides: Array  # (N, 2) for Ts, whose bar is two borders, and (N, 1) for Ls

    def votes(self, borders: Borders) -> Array:
        """(2B,) how many vote for each side."""
        return np.bincount(self.sides.ravel(), minlength=2 * len(borders))


def arm_vectors(borders: Borders, units: float) -> Array:
    """(2B,) the complex step from each side's start to `units` along it, or to its end."""
    sides = np.arange(2 * len(borders))
    lengths = borders.lengths[sides >> 1]
    start = borders.points[borders.point_index(sides, 0)]
    returns = (start == start[sides ^ 1]).all(axis=1)
    reach = max(1, round(units * borders.regions.unit))
    steps = np.minimum(reach, np.where(returns, lengths // 3, lengths))
    step = borders.points[borders.point_index(sides, steps)] - start
    vectors: Array = step[:, 0] + 1j * step[:, 1]
    return vectors


def wedge_angles(borders: Borders, arms: Array) -> Array:
    """(2B,) the angle that each side's region fills at the side's start, given `arm_vectors`."""
    angles: Array = np.angle(arms * arms[borders.previous_arm].conj()) % (2 * np.pi)
    return angles


def arm_counts(borders: Borders) -> Array:
    """(2B,) the arms at each side's start: 1 at the frame, 2 on a loop, 3 or 4 at a junction."""
    sides, once = np.arange(2 * len(borders)), borders.next_arm
    twice = once[once]
    return np.select([once == sides, twice == sides, once[twice] == sides], [1, 2, 3], 4)


def find_junctions(borders: Borders) -> Array:
    """(J, 2) the points where three or more regions meet."""
    arms = np.flatnonzero(arm_counts(borders) >= 3)
    return np.unique(borders.points[borders.point_index(arms, 0)], axis=0)


def find_ts(borders: Borders) -> Corners:
    """Junctions of three arms, two of them nearly in line. The region across them is in front."""
    units = max(ARM_UNITS, _SHORTEST_ARM_PIXELS / borders.regions.unit)
    angle = wedge_angles(borders, arm_vectors(borders, units))
    bend = np.abs(angle - np.pi)
    after, before = borders.next_arm, borders.previous_arm
    arms = np.flatnonzero(
        (arm_counts(borders) == 3)
        & (bend <= T_BAR_TOLERANCE)
        & (bend < np.minimum(bend[after], bend[before]) - 1e-9)
        & (np.minimum(angle[after], angle[before]) >= T_SMALLEST_ANGLE)
    )
    points = borders.points[borders.point_index(arms, 0)]
    return Corners(points, np.column_stack([arms, before[arms] ^ 1]))


def find_ls(borders: Borders) -> Corners:
    """Sharp corners within one border. The region inside the angle is in front."""
    reach = max(_SHORTEST_ARM_PIXELS, round(ARM_UNITS * borders.regions.unit))
    border, place = members(borders.lengths)
    length, closed = borders.lengths[border], borders.closed[border]
    fits = np.where(closed, length >= 3 * reach, (place >= reach) & (place + reach <= length))
    border, place, length, closed = border[fits], place[fits], length[fits], closed[fits]

    def point(steps: int) -> Array:
        along = np.where(closed, (place + steps) % length, place + steps)
        xy = borders.points[borders.offsets[border] + along]
        return np.asarray(xy[:, 0] + 1j * xy[:, 1])

    here = point(0)
    turn = np.angle((point(reach) - here) * (here - point(-reach)).conj())
    sharp = np.flatnonzero(np.pi - np.abs(turn) <= L_LARGEST_ANGLE)
    side = 2 * border[sharp] + (turn[sharp] > 0)
    corner = _group_neighbours(side, place[sharp], length[sharp], closed[sharp], reach // 2)
    order = np.lexsort((-np.abs(turn[sharp]), corner))
    tips = order[np.diff(corner[order], prepend=-1) > 0]
    tip_points = borders.points[borders.offsets[border] + place][sharp[tips]]
    return Corners(tip_points, side[tips, None])


def _group_neighbours(side: Array, place: Array, length: Array, closed: Array, gap: int) -> Array:
    """Give one number to the sharp points that belong to one corner."""
    starts = (np.diff(side, prepend=-1) != 0) | (np.diff(place, prepend=0) > gap)
    corner = np.cumsum(starts) - 1
    first = np.flatnonzero(np.diff(side >> 1, prepend=-1))
    last = np.flatnonzero(np.diff(side >> 1, append=-1))
    wraps = closed[first] & (side[first] == side[last])
    wraps &= place[first] + length[first] - place[last] <= gap
    merged = np.arange(len(side))
    merged[corner[last[wraps]]] = corner[first[wraps]]
    return np.asarray(merged[corner])


def corner_prior(borders: Borders, ts: Corners, ls: Corners) -> Array:
    """(B,) +1 where a border's pair votes for its first side, -1 for its second, 0 for neither.

    The Ls decide only where the Ts do not.
    """

    def sign(corners: Corners) -> Array:
        votes = corners.votes(borders)
        return np.asarray(np.sign(np.bincount(borders.pair, votes[0::2] - votes[1::2])))

    by_ts = sign(ts)
    return np.where(by_ts != 0, by_ts, sign(ls))[borders.pair]
