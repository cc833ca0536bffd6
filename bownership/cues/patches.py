"""Reads a backbone's grid of patch features at the stations and over the regions."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bownership.arrays import Array
from bownership.core.features import Features
from bownership.cues.stations import Stations, twins
from bownership.geometry.borders import Borders

DEPTH_UNITS = np.array([0, 7, 18])
_SAMPLES_PER_PATCH = 4  # along each axis, when averaging over regions


@dataclass(frozen=True)
class Patches:
    values: Array  # (rows, columns, channels), which is T patches
    at_stations: csr_array  # (N * depths, T) interpolates at each depth of each station
    over_regions: csr_array  # (R, T) averages over each region


def sample_patches(features: Features, borders: Borders, stations: Stations) -> Patches:
    rows, columns, _ = features.grid.shape
    x, y = stations.fractions(1j * DEPTH_UNITS)
    at_stations = interpolation(features, x.T.ravel(), y.T.ravel())

    fine = (rows * _SAMPLES_PER_PATCH, columns * _SAMPLES_PER_PATCH)
    cell_y, cell_x = (np.indices(fine).reshape(2, -1) + 0.5) / np.array(fine)[:, None]
    # The stations are added so that a region thinner than a cell has some samples too.
    samples = interpolation(features, np.append(cell_x, x[0]), np.append(cell_y, y[0]))
    region = np.append(borders.regions.on_grid(*fine), borders.side_region[stations.side])
    share = (1 / np.bincount(region)[region]).astype(np.float32)
    over_regions = csr_array((share, (region, np.arange(len(region))))) @ samples
    return Patches(features.grid, at_stations, over_regions)


def likeness(patches: Patches, width: int, borders: Borders, stations: Stations) -> Array:
    """How like the features at each depth are to the two regions' and to those further in.

    A patch that straddles a border mostly describes the surface in front. Only the last layer is
    compared, which has `width` channels.
    """

    def directions(weights: csr_array) -> Array:
        vectors = weights @ values
        return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-6)[:, None])

    values = patches.values.reshape(-1, patches.values.shape[-1])[:, -width:]
    values = np.ascontiguousarray(values, np.float32)
    found = directions(patches.at_stations).reshape(len(stations.side), len(DEPTH_UNITS), -1)
    region = borders.side_region[stations.side]
    means = directions(patches.over_regions)
    opposite = found[np.arange(len(found)) ^ 1, 1]
    references = np.stack([means[region], means[twins(region)], found[:, -1], opposite], axis=2)
    return np.asarray((found @ references).reshape(len(found), -1).T)


def interpolation(features: Features, x: Array, y: Array) -> csr_array:
    """Bilinear weights on the grid's patches for each point of the image."""
    rows, columns, _ = features.grid.shape
    last = np.array([[columns - 1], [rows - 1]])
    place = np.clip(features.placement @ [x, y, np.ones_like(x)] * (last + 1) - 0.5, 0, last)
    low = place.astype(np.int32)
    high = np.minimum(low + 1, last)
    across, down = place - low
    patch = [row * columns + column for row in (low[1], high[1]) for column in (low[0], high[0])]
    weight = [v * u for v in (1 - down, down) for u in (1 - across, across)]
    starts = np.arange(0, 4 * len(x) + 1, 4, dtype=np.int32)
    entries = (np.ravel(weight, "F").astype(np.float32), np.ravel(patch, "F").astype(np.int32))
    return csr_array((*entries, starts), shape=(len(x), rows * columns))
