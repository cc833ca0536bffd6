"""The regions of a mask, held as runs of equal pixels along its rows."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bownership.arrays import Array
from bownership.geometry.sizes import unit_of
from bownership.limits import MAX_BORDER_PIXELS, MAX_REGIONS, check_limit


@dataclass(frozen=True)
class Regions:
    """Regions are numbered in reading order, so nothing downstream depends on the mask's ids."""

    mask: Array  # (H, W) the caller's ids
    ids: Array  # (R,) the id of each region
    run_start: Array  # (N,) flat pixel index at which each run starts, ascending
    run_region: Array  # (N,)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def unit(self) -> float:
        """Pixels per unit of length."""
        return unit_of(self.mask)

    @cached_property
    def run_length(self) -> Array:
        return np.diff(self.run_start, append=self.mask.size)

    @cached_property
    def areas(self) -> Array:
        return np.bincount(self.run_region, self.run_length)

    @cached_property
    def boxes(self) -> Array:
        """(4, R): the left, top, right and bottom edge of each region."""
        y, x = np.divmod(self.run_start, self.mask.shape[1])
        low = np.full((2, len(self)), self.mask.size)
        high = np.zeros((2, len(self)), np.int64)
        for axis, (start, stop) in enumerate([(x, x + self.run_length), (y, y + 1)]):
            np.minimum.at(low[axis], self.run_region, start)
            np.maximum.at(high[axis], self.run_region, stop)
        return np.concatenate([low, high])

    @cached_property
    def _index_of_id(self) -> dict[int, int]:
        return {region_id: index for index, region_id in enumerate(self.ids.tolist())}

    def cut_out(self, region_id: int) -> tuple[int, int, Array]:
        """The left and top of a region's box, and which pixels of the box it has."""
        left, top, right, bottom = self.boxes[:, self._index_of_id[region_id]].tolist()
        return left, top, self.mask[top:bottom, left:right] == region_id

    def strip(self, top: int, bottom: int) -> Regions:
        """Those rows, with the same numbers for the regions."""
        start, stop = np.multiply([top, bottom], self.mask.shape[1])
        runs = slice(*np.searchsorted(self.run_start, [start, stop]))
        return Regions(
            self.mask[top:bottom], self.ids, self.run_start[runs] - start, self.run_region[runs]
        )

    def digest(self) -> str:
        """The same for two masks only if they are equal, however each was stored."""
        parts = (np.array(self.mask.shape), self.run_start, self.ids[self.run_region])
        return hashlib.sha256(b"".join(p.astype("<i8").tobytes() for p in parts)).hexdigest()[:16]

    def at(self, pixels: Array) -> Array:
        """The region at each flat pixel index."""
        return self.run_region[np.searchsorted(self.run_start, pixels, side="right") - 1]

    def paint(self, values: Array) -> Array:
        """(H, W): each region filled with its one of the (R,) values."""
        return np.repeat(values[self.run_region], self.run_length).reshape(self.mask.shape)

    def on_grid(self, rows: int, columns: int) -> Array:
        """(rows, columns): the region at the centre of each cell of a grid over the image."""
        height, width = self.mask.shape
        return self.at(_cell_centres(rows, height)[:, None] * width + _cell_centres(columns, width))


def resized(mask: Array, rows: int, columns: int) -> Array:
    """The mask at another resolution."""
    if (rows, columns) == mask.shape:
        return mask
    y, x = map(_cell_centres, (rows, columns), mask.shape, strict=True)
    return mask.take(x, axis=1).take(y, axis=0) if rows > len(mask) else mask[np.ix_(y, x)]


def _cell_centres(cells: int, pixels: int) -> Array:
    return (2 * np.arange(cells) + 1) * pixels // (2 * cells)


def find_regions(mask: Array) -> Regions:
    """Find the regions of an (H, W) integer mask."""
    mask = np.ascontiguousarray(mask)
    starts = np.ones(mask.shape, bool)
    np.not_equal(mask[:, 1:], mask[:, :-1], out=starts[:, 1:])
    check_limit(int(np.count_nonzero(starts)) - len(mask), MAX_BORDER_PIXELS, "border pixels")
    run_start = np.flatnonzero(starts)
    ids, first, sorted_index = np.unique(
        mask.ravel()[run_start], return_index=True, return_inverse=True
    )
    check_limit(len(ids), MAX_REGIONS, "regions")
    reading_order = np.argsort(first)
    return Regions(mask, ids[reading_order], run_start, np.argsort(reading_order)[sorted_index])
