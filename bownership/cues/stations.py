"""Evenly spaced points along each side of each border, at which local cues are measured."""

from dataclasses import dataclass, replace

import numpy as np

from bownership.arrays import Array, members, offsets_of
from bownership.geometry.borders import Borders
from bownership.geometry.outlines import Outlines, side_before

SPACING_UNITS = 10.0
MOST_POINTS = 300_000  # past this they are spread thinner, which bounds the network's memory
_TANGENT_UNITS = 5.0


@dataclass(frozen=True)
class Stations:
    """Stations `2p` and `2p + 1` are the same point, looking into the two regions."""

    side: Array
    steps: Array  # pixels from the start of the side
    point: Array  # complex x + iy, in pixels
    tangent: Array  # complex, of length 1; the side's region is on its left
    before: Array  # the one before it on its region's outline; itself at the frame
    unit: float
    shape: tuple[int, ...]

    @property
    def normal(self) -> Array:
        """Points into the side's region."""
        normal: Array = self.tangent * np.complex64(-1j)
        return normal

    def part(self, rows: slice) -> Stations:
        """Some of the stations, for `cells` and `fractions`."""
        return replace(self, point=self.point[rows], tangent=self.tangent[rows])

    def cells(self, offsets: Array, rows: int, columns: int) -> Array:
        """(len(offsets), N) flat indices into a grid of any size that covers the image.

        Each complex offset is in units: along the tangent (real) and into the region (imaginary).
        """
        x, y = self.fractions(offsets)
        column = np.clip(x * columns, 0, columns - 1).astype(np.intp)
        cells: Array = np.clip(y * rows, 0, rows - 1).astype(np.intp) * columns + column
        return cells

    def fractions(self, offsets: Array) -> tuple[Array, Array]:
        """The x and y of each offset from each station, as shares of the width and height."""
        steps = (self.unit * np.conj(offsets)).astype(np.complex64)
        points = self.point + steps[:, None] * self.tangent
        return points.real / self.shape[1], points.imag / self.shape[0]


def stretch_counts(borders: Borders) -> Array:
    """(B,) how many equal stretches each border has. Each has two stations at its middle."""
    spacing = max(SPACING_UNITS * borders.regions.unit, borders.lengths.sum() / MOST_POINTS)
    return np.asarray(np.maximum(1, np.rint(borders.lengths / spacing)), np.int64)


def stretch_of_cracks(borders: Borders) -> Array:
    counts, (border, place) = stretch_counts(borders), members(borders.lengths)
    within = (2 * place + 1) * counts[border] // (2 * borders.lengths[border])
    return np.asarray(offsets_of(counts)[border] + within)


def place_stations(borders: Borders, outlines: Outlines) -> Stations:
    unit, counts = borders.regions.unit, stretch_counts(borders)
    border, place = members(counts)
    length = borders.lengths[border]
    steps = (place + 0.5) * length / counts[border]
    reach = max(_TANGENT_UNITS * unit, 1.0)
    around = steps + reach * np.array([-1, -0.5, 0, 0.5, 1])[:, None]
    along = np.where(borders.closed[border], around, np.clip(around, 0, length))
    path = outlines.walk(2 * border, along)
    chord = path[4] + path[3] - path[1] - path[0]
    tangent = chord / np.maximum(np.abs(chord), 1e-6)
    return Stations(
        side=np.column_stack([2 * border, 2 * border + 1]).ravel(),
        steps=np.column_stack([steps, length - steps]).ravel(),
        point=np.repeat(path[2], 2),
        tangent=np.column_stack([tangent, -tangent]).ravel(),
        before=_stations_before(borders, offsets_of(counts)),
        unit=unit,
        shape=borders.regions.mask.shape,
    )


def _stations_before(borders: Borders, offsets: Array) -> Array:
    first = np.column_stack([2 * offsets[:-1], 2 * offsets[1:] - 1]).ravel()
    before: Array = np.arange(2 * offsets[-1]) + np.tile([-2, 2], offsets[-1])
    side = side_before(borders)
    # A side's last station is the twin of its twin's first.
    before[first] = np.where(side < 0, first, first[side ^ 1] ^ 1)
    return before


def twins(values: Array) -> Array:
    """The values of the opposite station or side, along the last axis."""
    return values.reshape(*values.shape[:-1], -1, 2)[..., ::-1].reshape(values.shape)
