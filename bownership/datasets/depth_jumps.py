"""Finds occlusions as jumps in depth that the slopes on a border's two sides do not explain."""

import numpy as np

from bownership.arrays import Array
from bownership.cues.stations import Stations, place_stations, stretch_of_cracks, twins
from bownership.geometry.borders import Borders
from bownership.geometry.outlines import find_outlines

SMALLEST_JUMP = 0.04  # in log depth: about 4% farther
SHORTEST_UNITS = 12
_MARGIN_UNITS = 2.0  # depth is least sure right at an edge
_WINDOW_UNITS = 6.0
_FEWEST_SAMPLES = 3
_MOST_STEPS = 32
_CHUNK = 4096


def depth_jumps(
    borders: Borders, log_depth: Array, jump: float = SMALLEST_JUMP
) -> tuple[Array, Array]:
    """The (2B,) sides that are nearer, and the cracks along which the depth shows it.

    `log_depth` covers the image at any resolution, with NaN where it is unknown.
    """
    stations = place_stations(borders, find_outlines(borders))
    at_border, mean = _surfaces(borders, stations, log_depth)
    nearer = (twins(at_border) - at_border > jump) & (twins(mean) - mean > jump)
    counts = np.bincount(stations.side)
    length = np.bincount(stations.side, nearer) / counts * np.repeat(borders.lengths, 2)
    in_front = (length >= SHORTEST_UNITS * stations.unit) & (length > 3 * twins(length))
    station = 2 * stretch_of_cracks(borders)
    shown = nearer & in_front[stations.side]
    return in_front, shown[station] | shown[station + 1]


def _surfaces(borders: Borders, stations: Stations, log_depth: Array) -> tuple[Array, Array]:
    """At each station: the depth of its region carried on to the border, and its mean nearby."""
    pixel = float(np.sqrt(borders.regions.mask.size / log_depth.size)) / stations.unit
    density = max(float(np.isfinite(log_depth).mean()), 1e-3)
    window = max(_WINDOW_UNITS, 4 * pixel / np.sqrt(density))  # wider where depth is sparse
    steps = np.linspace(0, window, int(np.clip(window / pixel, 3, _MOST_STEPS)))
    offsets = (steps - window / 2 + 1j * (_MARGIN_UNITS + steps[:, None])).ravel()
    own = borders.side_ids.ravel()[stations.side]
    mask, distance = borders.regions.mask, offsets.imag[:, None]
    at_border, means = [], []
    for start in range(0, len(own), _CHUNK):
        part = stations.part(slice(start, start + _CHUNK))
        depth = log_depth.take(part.cells(offsets, *log_depth.shape))
        inside = mask.take(part.cells(offsets, *mask.shape)) == own[start : start + _CHUNK]
        known = inside & np.isfinite(depth)
        count = np.where(known.sum(axis=0) >= _FEWEST_SAMPLES, known.sum(axis=0), np.nan)
        depth = np.where(known, depth, 0)
        mean, centre = depth.sum(axis=0) / count, (known * distance).sum(axis=0) / count
        spread = known * (distance - centre)
        slope = (spread * depth).sum(axis=0) / ((spread**2).sum(axis=0) + 1)
        at_border.append(mean - slope * centre)
        means.append(mean)
    return np.concatenate(at_border), np.concatenate(means)
