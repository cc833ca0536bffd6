"""Özkan and Kalkan's five cues for each region of a pair, in each way that they can be read."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array, group_means
from bownership.cues.picture import standard_size
from bownership.cues.stations import place_stations
from bownership.geometry.borders import Borders
from bownership.geometry.corners import corner_prior, find_ls, find_ts
from bownership.geometry.outlines import find_outlines

CUE_NAMES = ("contrast", "entropy", "Ts", "Ls", "lowest point")
BANDS = (2, 4, 8, 16, 32)  # units
CORNER_SCOPES = ("shared", "outline")
EXTREMES = ("bottom", "top")  # the paper's "lowest coordinate" is the top, if y points down
_CELL, _GREY_LEVELS = 2, 32


@dataclass(frozen=True)
class Choices:
    band: int
    corners: str
    extreme: str


@dataclass(frozen=True)
class PairCues:
    """Each array is (pairs, 2), for the pair's first and second region."""

    prior: Array  # +1 for the region that the corners vote for, -1 for the other, or 0
    contrast: dict[int, Array]
    entropy: Array
    ts: dict[str, Array]
    ls: dict[str, Array]
    extreme: dict[str, Array]

    def table(self, choices: Choices) -> Array:
        """(pairs, 2, 5) in the order of CUE_NAMES."""
        counts = np.log1p([self.ts[choices.corners], self.ls[choices.corners]])
        cues = [self.contrast[choices.band], self.entropy, *counts, self.extreme[choices.extreme]]
        return np.stack(cues, axis=-1)


def measure_pairs(borders: Borders, photo: Image.Image) -> PairCues:
    regions = borders.regions
    node_of_side = (2 * borders.pair[:, None] + [0, 1]).ravel()
    region = np.zeros(node_of_side.max() + 1, np.int64)
    region[node_of_side] = borders.side_region
    ts, ls = find_ts(borders), find_ls(borders)
    prior = np.zeros(len(region) // 2)
    prior[borders.pair] = corner_prior(borders, ts, ls)

    def counts(sides: Array) -> dict[str, Array]:
        shared = np.bincount(node_of_side[sides].ravel(), minlength=len(region))
        outline = np.bincount(borders.side_region[sides[:, 0]], minlength=len(regions))[region]
        return {"shared": shared.reshape(-1, 2), "outline": outline.reshape(-1, 2)}

    grey = np.asarray(standard_size(photo).convert("L"))
    contrast = np.hypot(*np.gradient(grey.astype(np.float32))).ravel()
    region_map = regions.on_grid(*grey.shape).ravel()
    whole = group_means(region_map, contrast, len(regions))[region]
    entropy = group_means(region_map, _local_entropy(grey).ravel(), len(regions))[region]
    stations = place_stations(borders, find_outlines(borders))
    cells = stations.cells(1j * (np.arange(max(BANDS)) + 0.5), *grey.shape)
    within = region_map[cells] == borders.side_region[stations.side]
    node = np.broadcast_to(node_of_side[stations.side], cells.shape)

    def relative_contrast(band: int) -> Array:
        used = within[:band]
        near = group_means(node[:band][used], contrast[cells[:band][used]], len(region))
        return np.asarray(np.log((near + 1) / (whole + 1)).reshape(-1, 2))

    _, top, _, bottom = regions.boxes[:, region.reshape(-1, 2)] / regions.mask.shape[0]
    return PairCues(
        prior=prior[:, None] * [1, -1],
        contrast={band: relative_contrast(band) for band in BANDS},
        entropy=entropy.reshape(-1, 2),
        ts=counts(ts.sides),
        ls=counts(ls.sides),
        extreme={"bottom": bottom, "top": top},
    )


def _local_entropy(grey: Array) -> Array:
    """At each pixel, the entropy in bits of the grey levels in a 6 x 6 window."""
    rows, columns = np.arange(grey.shape[0]) // _CELL, np.arange(grey.shape[1]) // _CELL
    shape = (rows[-1] + 3, columns[-1] + 3, _GREY_LEVELS)
    bins = ((rows[:, None] + 1) * shape[1] + columns + 1) * _GREY_LEVELS + grey // (
        256 // _GREY_LEVELS
    )
    counts = np.bincount(bins.ravel(), minlength=np.prod(shape)).reshape(shape).astype(np.float32)
    counts = counts[:-2] + counts[1:-1] + counts[2:]
    counts = counts[:, :-2] + counts[:, 1:-1] + counts[:, 2:]
    shares = counts / counts.sum(axis=2, keepdims=True)
    return np.asarray(-(shares * np.log2(shares + 1e-12)).sum(axis=2)[rows[:, None], columns])
