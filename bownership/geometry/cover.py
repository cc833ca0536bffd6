"""Which shapes cover each pixel, held without a mask for each shape."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # loads its parts when they are first used

from bownership.arrays import Array
from bownership.limits import MAX_BORDER_PIXELS, MAX_REGIONS, check_limit


@dataclass(frozen=True)
class Cutout:
    """Some or all of one shape's pixels."""

    inside: Array  # (h, w) bool
    left: int = 0
    top: int = 0


@dataclass(frozen=True)
class Cover:
    """A *cell* is all the pixels that one set of shapes covers. Cell 0 has none."""

    cells: Array  # (H, W)
    # (cells, shapes) 1 where the shape covers the cell. Unquoted, `dataclass` would import it.
    shapes: "scipy.sparse.csr_array"  # noqa: UP037
    cell_areas: Array

    @cached_property
    def areas(self) -> Array:
        return np.asarray(self.cell_areas @ self.shapes)

    @cached_property
    def overlaps(self) -> tuple[Array, Array, Array]:
        """Each two shapes that overlap, the earlier first, and the pixels that they share."""
        shared = (self.shapes.T @ (self.shapes * self.cell_areas[:, None])).tocoo()
        once = shared.row < shared.col
        return shared.row[once], shared.col[once], shared.data[once]

    def without(self, dropped: Array) -> Cover:
        """The `dropped` shapes keep their numbers, and cover nothing."""
        kept = scipy.sparse.csr_array(self.shapes * ~dropped)
        kept.eliminate_zeros()
        return Cover(self.cells, kept, self.cell_areas)


def find_cover(shapes: Iterable[list[Cutout]], size: tuple[int, int]) -> Cover:
    """`size` is the height and width. Each shape is let go before the next is drawn."""
    cells = np.zeros(size, np.uint16)
    # Each new cell is the part of an older one that one more shape covers.
    older, added, areas = [0], [-1], [cells.size]
    number = -1
    for number, cutouts in enumerate(shapes):
        check_limit(number + 1, MAX_REGIONS, "regions")
        made: dict[int, int] = {}
        first_made = len(older)
        for cutout in cutouts:
            window, inside = _clip(cutout, size)
            under = cells[window][inside]
            if not len(under):
                continue
            starts = np.flatnonzero(np.append(True, under[1:] != under[:-1]))
            lengths = np.diff(starts, append=len(under))
            found, of_run = np.unique(under[starts], return_inverse=True)
            becomes = found.tolist()
            for place, area in enumerate(np.bincount(of_run, lengths).tolist()):
                cell = becomes[place]
                if cell >= first_made:  # an earlier cutout of the same shape
                    continue
                if cell not in made:
                    made[cell] = len(older)
                    older.append(cell)
                    added.append(number)
                    areas.append(0)
                becomes[place] = made[cell]
                areas[cell] -= area
                areas[made[cell]] += area
            check_limit(len(older), MAX_BORDER_PIXELS, "pieces of overlapping shapes")
            if len(older) > np.iinfo(cells.dtype).max:
                cells = cells.astype(np.uint32)
            cells[window][inside] = np.repeat(np.array(becomes, cells.dtype)[of_run], lengths)
    cell_areas = np.array(areas, float)
    return Cover(
        cells, _members(np.array(older), np.array(added), cell_areas, number + 1), cell_areas
    )


def _members(older: Array, added: Array, areas: Array, count: int) -> scipy.sparse.csr_array:
    cell = step = np.flatnonzero(areas[1:]) + 1
    rows, columns, total = [cell[:0]], [cell[:0]], 0
    while len(cell):
        rows.append(cell)
        columns.append(added[step])
        check_limit(total := total + len(cell), MAX_BORDER_PIXELS, "pieces of overlapping shapes")
        step = older[step]
        cell, step = cell[step > 0], step[step > 0]
    places = np.concatenate(rows), np.concatenate(columns)
    return scipy.sparse.csr_array((np.ones(total), places), (len(older), count))


def combined(cutouts: Sequence[Cutout], holes: Sequence[Cutout], size: tuple[int, int]) -> Cutout:
    """Their union without the holes, cut down to its box within an image of `size`."""
    boxes = np.array([(c.top, c.left, *c.inside.shape) for c in cutouts] or [(0, 0, 0, 0)])
    top, left = np.clip(boxes[:, :2].min(axis=0), 0, size).tolist()
    bottom, right = np.clip((boxes[:, :2] + boxes[:, 2:]).max(axis=0), 0, size).tolist()
    canvas = np.zeros((bottom - top, right - left), bool)
    for number, each in enumerate([*cutouts, *holes]):
        moved = Cutout(each.inside, each.left - left, each.top - top)
        window, inside = _clip(moved, (bottom - top, right - left))
        canvas[window][inside] = number < len(cutouts)
    return trimmed(Cutout(canvas, left, top))


def trimmed(cutout: Cutout) -> Cutout:
    rows, columns = (np.flatnonzero(cutout.inside.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return Cutout(np.zeros((0, 0), bool))
    box = cutout.inside[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Cutout(box.astype(bool), cutout.left + int(columns[0]), cutout.top + int(rows[0]))


def _clip(cutout: Cutout, size: tuple[int, int]) -> tuple[tuple[slice, slice], Array]:
    top, left = max(0, cutout.top), max(0, cutout.left)
    inside = cutout.inside[top - cutout.top :, left - cutout.left :]
    inside = inside[: max(0, size[0] - top), : max(0, size[1] - left)]
    return np.s_[top : top + len(inside), left : left + inside.shape[1]], inside
