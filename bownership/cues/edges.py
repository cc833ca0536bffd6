"""Cues from the maps of the `deep` edge model."""

import numpy as np

from bownership.arrays import Array
from bownership.core.features import Features
from bownership.cues.stations import Stations

_ALONG_UNITS = np.array([-4, -2, 0, 2, 4])
_NEAR_UNITS = np.array([0.5, 2, 3.5, 5])
_FAR_UNITS = np.array([8, 12, 16, 20])
_ARRIVING_UNITS = np.array([5, 9, 15])
_LINK_SAMPLES = np.linspace(0, 1, 6)


def on_border(maps: Features, stations: Stations) -> Array:
    """The edges along the border and further in, and how far their owners face this region."""
    depths = np.concatenate([-_NEAR_UNITS[::-1], _NEAR_UNITS, _FAR_UNITS])
    found = _sample(maps, *stations.fractions((1j * depths[:, None] + _ALONG_UNITS).ravel()))
    edge, boundary, right, down = found.reshape(4, len(depths), len(_ALONG_UNITS), -1)
    lean = right * stations.normal.real + down * stations.normal.imag
    close, own = slice(1, 2 * len(_NEAR_UNITS) - 1), slice(len(_NEAR_UNITS), None)
    # An edge's place is unsure by a pixel or two, and a rough mask's by more.
    weight = edge[close] ** 2 + 1e-4
    facing = (weight * lean[close]).sum(axis=(0, 1)) / weight.sum(axis=(0, 1))
    strength, any_border = (plane[close].max(axis=0).mean(axis=0) for plane in (edge, boundary))
    return np.vstack(
        [
            np.arctanh(0.98 * facing),
            facing * strength,
            lean[close].mean(axis=(0, 1)),
            strength,
            any_border,
            np.log((strength + 0.01) / (any_border + 0.01)),
            np.log(np.maximum(1.02 - strength, 0.02)),
            edge[own].mean(axis=1),
            (edge * lean)[own].mean(axis=1),
        ]
    )


def arriving(maps: Features, stations: Stations) -> Array:
    """For each link, the strongest edge that comes in between its two stations, at three depths."""
    share = _LINK_SAMPLES[:, None, None]
    x, y = (
        share * axis + (1 - share) * axis[:, stations.before]
        for axis in stations.fractions(1j * _ARRIVING_UNITS)
    )
    edge, boundary, right, down = _sample(maps, x, y)
    way = stations.tangent + stations.tangent[stations.before]
    crossing = edge * np.abs(right * way.real + down * way.imag)
    return np.vstack([plane.max(axis=0) for plane in (edge, boundary, crossing)])


def _sample(maps: Features, x: Array, y: Array) -> Array:
    """(4, ...) the four planes at the nearest pixels."""
    rows, columns, planes = maps.grid.shape
    column, row = (
        np.clip((a * x + b * y + c) * size, 0, size - 1).astype(np.intp)
        for (a, b, c), size in zip(maps.placement.tolist(), (columns, rows), strict=True)
    )
    found = maps.grid.reshape(-1, planes).take(row * columns + column, axis=0)
    return np.ascontiguousarray(np.moveaxis(found, -1, 0), np.float32)
