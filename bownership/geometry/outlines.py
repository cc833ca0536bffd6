"""Joins the sides of borders into each region's outlines, to walk past junctions."""

from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array, members, offsets_of
from bownership.geometry.borders import Borders
from bownership.geometry.chains import order_chains


@dataclass(frozen=True)
class Outlines:
    """Outlines keep their region on the left. One that meets the image frame ends there."""

    path: Array  # complex points x + iy, for all outlines end to end
    position: Array  # (2B,) how far along its outline each side starts
    start: Array  # (2B,) where the side's outline starts in `path`
    length: Array  # (2B,) of the side's outline
    closed: Array  # (2B,)

    def walk(self, sides: Array, steps: Array) -> Array:
        """The points `steps` pixels along the outline from each side's start. Shapes broadcast."""
        length = self.length[sides].astype(np.float32)
        along = self.position[sides].astype(np.float32) + steps.astype(np.float32)
        along -= np.floor(along / length) * (length * self.closed[sides])
        np.clip(along, 0, length, out=along)
        whole = np.minimum(np.floor(along), length - 1)
        index = self.start[sides] + whole.astype(np.int64)
        here = self.path[index]
        points: Array = here + (self.path[index + 1] - here) * (along - whole)
        return points


def side_before(borders: Borders) -> Array:
    """(2B,) the side that leads into each along its region's outline; -1 at the frame."""
    arm = borders.previous_arm
    return np.where(arm == np.arange(len(arm)), -1, arm ^ 1)


def find_outlines(borders: Borders) -> Outlines:
    sides, first, closed = order_chains(side_before(borders))
    outline = members(np.diff(first))[0]
    counts = borders.lengths[sides >> 1]
    counts[first[1:] - 1] += 1  # the outline's last point
    offsets = offsets_of(counts)
    which, steps = members(counts)
    points = borders.points.astype(np.float32).view(np.complex64)[:, 0]
    start = offsets[first]
    unsort = np.argsort(sides)
    outline = outline[unsort]
    return Outlines(
        path=points[borders.point_index(sides[which], steps)],
        position=offsets[unsort] - start[outline],
        start=start[outline],
        length=np.diff(start)[outline] - 1,
        closed=closed[outline],
    )
