"""Cues from the mask alone. Each table has a row for each cue and a column for each item.

Cues at stations come in two tables. Mirroring the image leaves the *even* ones as they are, and
negates the *odd* ones.
"""

import numpy as np

from bownership.arrays import Array
from bownership.cues.stations import Stations, twins
from bownership.geometry.borders import Borders
from bownership.geometry.corners import arm_counts, arm_vectors, wedge_angles
from bownership.geometry.outlines import Outlines
from bownership.geometry.regions import Regions

_OUTLINE_UNITS = np.array([3, 6, 12, 24, 48, 96, 192], np.float32)[:, None]
_RAY_UNITS = np.array([2.5, 5, 10, 20, 40, 80])
_RAY_ANGLES = np.radians([90, 50, 130, 15, 165])
_ARM_UNITS = (4, 10, 30)


def curvature(borders: Borders, outlines: Outlines, stations: Stations) -> tuple[Array, Array]:
    """Where the region's outline goes, ahead of each station and behind it, at seven scales."""
    reach = _OUTLINE_UNITS * stations.unit
    points = outlines.walk(stations.side, stations.steps + np.array([reach, -reach]))
    ahead, behind = (points - stations.point) * stations.tangent.conj() / reach
    to_ends = np.array([stations.steps, twins(stations.steps)]) / stations.unit
    to_start, to_end = np.where(borders.closed[stations.side >> 1], 0, 10 / (10 + to_ends))
    plus, minus = ahead + behind, ahead - behind
    even = np.vstack([plus.imag, minus.real, to_start + to_end])
    return even, np.vstack([minus.imag, plus.real, to_start - to_end])


def surroundings(borders: Borders, stations: Stations) -> tuple[Array, Array]:
    """What lies on five rays into the region: itself, the opposite region, or no image at all."""
    regions = borders.regions
    height, width = regions.mask.shape
    x, y = stations.fractions((np.exp(1j * _RAY_ANGLES)[:, None] * _RAY_UNITS).ravel())
    inside = (x >= 0) & (x < 1) & (y >= 0) & (y < 1)
    pixels = (y * height).astype(np.intp) * width + (x * width).astype(np.intp)
    found = regions.mask.take(pixels, mode="clip")
    own_id = regions.ids[borders.side_region[stations.side]]
    by_ray = (len(_RAY_ANGLES), len(_RAY_UNITS), -1)
    own = ((found == own_id) & inside).reshape(by_ray).astype(np.float32)
    opposite = ((found == twins(own_id)) & inside).reshape(by_ray).mean(axis=0, dtype=np.float32)
    visible = inside.reshape(by_ray)[:, 2:].mean(axis=0, dtype=np.float32)
    even = np.vstack([own[0], own[1] + own[2], own[3] + own[4], opposite, visible])
    return even, np.vstack([own[1] - own[2], own[3] - own[4]])


def position(borders: Borders, stations: Stations) -> tuple[Array, Array]:
    """Which way each station faces, and where it is in the image and in its region's box."""
    height, width = stations.shape
    left, top, right, bottom = borders.regions.boxes[:, borders.side_region[stations.side]]
    x, y, normal = stations.point.real, stations.point.imag, stations.normal
    below, above = np.log(3 + np.array([bottom - y, y - top]) / stations.unit)
    down = (y - top) / (bottom - top)
    even = [normal.imag, normal.imag**2, y / height, below, above, down]
    across = (x - left) / (right - left) - 0.5
    return np.array(even), np.array(
        [normal.real, normal.real * normal.imag, x / width - 0.5, across]
    )


def junctions(borders: Borders) -> Array:
    """The angles at each side's start and then its end: its region's and the opposite one's."""
    counts = arm_counts(borders)
    meets = counts >= 3
    own_rows, opposite_rows, shared_rows = [], [], [counts == 1, counts == 2, counts == 4]
    for units in _ARM_UNITS:
        arms = arm_vectors(borders, units)
        own = wedge_angles(borders, arms)
        own_rows.append(_angle_cues(own) * meets)
        opposite_rows.append(_angle_cues(own[borders.next_arm]) * meets)
        shared_rows.append(np.abs(np.pi - own - own[borders.next_arm]) * meets)
        shared_rows.append(np.sin(np.angle(arms)))
    at_start = np.vstack([*own_rows, *opposite_rows, *shared_rows])
    at_end = twins(np.vstack([*opposite_rows, *own_rows, *shared_rows]))
    return np.stack([at_start, at_end], axis=2).reshape(len(at_start), -1)


def _angle_cues(angle: Array) -> Array:
    return np.array([angle - np.pi, np.abs(angle - np.pi), np.exp(-8 * (angle - np.pi) ** 2)])


def region_shapes(borders: Borders) -> Array:
    """The size, place, compactness and frame contact of each region."""
    regions = borders.regions
    height, width = regions.mask.shape
    left, top, right, bottom = regions.boxes
    areas = regions.areas
    perimeter = np.bincount(borders.side_region, np.repeat(borders.lengths, 2))
    at_top, at_bottom, at_sides = _frame_contact(regions)
    contact = at_top + at_bottom + at_sides
    centre, spread_x, spread_y, skew = _moments(regions)
    spread = spread_x + spread_y
    ellipse = np.sqrt(np.maximum(spread_x * spread_y - skew**2, 1e-3))
    return np.array(
        [
            np.log(areas / regions.mask.size + 1e-5),
            np.sqrt(areas / regions.mask.size),
            top / height,
            bottom / height,
            centre.imag / height,
            np.abs(centre.real / width - 0.5),
            np.log((right - left) / regions.unit + 2),
            np.log((bottom - top) / regions.unit + 2),
            (right - left) / width,
            areas / ((right - left) * (bottom - top)),
            np.log(ellipse / areas),
            np.log(ellipse / spread),
            (spread_x - spread_y) / spread,
            np.log((perimeter + contact) / np.sqrt(areas)),
            (perimeter + contact) / (right - left + bottom - top) > 2.5,
            np.sqrt(at_top / width),
            np.sqrt(at_bottom / width),
            np.sqrt(at_sides / height),
            contact / (perimeter + contact),
            np.log(np.bincount(borders.side_region)),
        ]
    )


def side_shapes(borders: Borders) -> Array:
    """Each side's length, and how much of its region's outline it and its pair make up."""
    length = np.repeat(borders.lengths, 2)
    perimeter = np.bincount(borders.side_region, length)[borders.side_region]
    pair = np.repeat(borders.pair, 2)
    return np.array(
        [
            np.log(length / borders.regions.unit + 1),
            np.sqrt(length / perimeter),
            np.sqrt(np.bincount(borders.pair, borders.lengths)[pair] / perimeter),
            np.log(np.bincount(borders.pair))[pair],
            np.repeat(borders.closed, 2),
        ]
    )


def unlabelled(borders: Borders, stations: Stations) -> tuple[Array, Array]:
    """Which region is everything else, and whether the mask has one."""
    is_rest = np.asarray(borders.regions.ids == borders.unlabelled)
    own = is_rest[borders.side_region[stations.side]]
    return np.array([own, twins(own)]), np.array([is_rest, np.full_like(is_rest, is_rest.any())])


def _frame_contact(regions: Regions) -> list[Array]:
    height, width = regions.mask.shape
    y, x = np.divmod(regions.run_start, width)
    length = regions.run_length
    touching = [
        length * (y == 0),
        length * (y == height - 1),
        1.0 * (x == 0) + (x + length == width),
    ]
    return [np.bincount(regions.run_region, pixels) for pixels in touching]


def _moments(regions: Regions) -> tuple[Array, Array, Array, Array]:
    """Each region's complex centre, its variance in x and in y, and their covariance."""
    row, column = np.divmod(regions.run_start, regions.mask.shape[1])
    length = regions.run_length
    x, y = column + length / 2, row + 0.5
    mean_x, mean_y, xx, yy, xy = (
        np.bincount(regions.run_region, values * length) / regions.areas
        for values in (x, y, x * x + length**2 / 12, y * y + 1 / 12, x * y)
    )
    return mean_x + 1j * mean_y, xx - mean_x**2, yy - mean_y**2, xy - mean_x * mean_y
