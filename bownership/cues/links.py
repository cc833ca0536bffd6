"""Cues about each link: the step along a region's outline to a station from the one before it.

An owner changes at a corner, or where another edge arrives. None of these cues depends on which
way the link is walked, so mirroring leaves them as they are.
"""

import numpy as np

from bownership.arrays import Array
from bownership.cues.picture import Picture
from bownership.cues.stations import Stations
from bownership.geometry.borders import Borders
from bownership.geometry.outlines import Outlines

_TURN_UNITS = np.array([4, 9, 20], np.float32)[:, None]
_DEPTH_UNITS = np.array([4, 10, 22])


def bends(borders: Borders, outlines: Outlines, stations: Stations) -> Array:
    """How the outline turns where the two stretches meet, and whether that is a junction."""
    length = (borders.lengths / np.bincount(stations.side)[0::2])[stations.side >> 1]
    reach = _TURN_UNITS * stations.unit
    steps = stations.steps - length / 2 + np.vstack([[0], reach, -reach])
    here, *around = outlines.walk(stations.side, steps)
    ahead, behind = np.reshape(around - here, (2, len(reach), -1))
    earlier = stations.tangent[stations.before]
    turns = np.vstack([-ahead * behind.conj(), stations.tangent * earlier.conj()])
    turns /= np.abs(turns) + 1e-6
    at_junction = (stations.steps < length) & ~borders.closed[stations.side >> 1]
    spread = np.log((length + length[stations.before]) / stations.unit)
    return np.vstack([turns.imag, np.sqrt(np.maximum(1 - turns.real, 0)), at_junction, spread])


def arrivals(picture: Picture, stations: Stations) -> Array:
    """How much the colour and the contrast change from one station to the next, at three depths."""
    cells = stations.cells(1j * _DEPTH_UNITS, *picture.grain.shape)
    found = np.vstack([picture.colour, picture.energy[1:2]]).reshape(4, -1).take(cells, axis=1)
    change = np.abs(found - found.take(stations.before, axis=2))
    kinds = [change[0], change[1] + change[2], change[3] / 10]
    return np.asarray(np.log(np.vstack(kinds) + 0.01))
