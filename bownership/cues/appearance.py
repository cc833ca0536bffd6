"""Cues from the photo, in the same tables as `shape`."""

import numpy as np

from bownership.arrays import Array, group_means
from bownership.cues.picture import Picture, opponent_colours
from bownership.cues.stations import Stations, twins
from bownership.geometry.borders import Borders

MEAN_COLOUR, _SPREAD, COLOUR, TEXTURE = slice(3), slice(3, 6), slice(6), slice(6, None)  # rows
_PROFILE_UNITS = np.array([0.5, 1.5, 2.5, 4, 6, 9])
_ALONG_UNITS = np.array([-4, -2, 0, 2, 4])
_COLOUR_UNITS = np.array([2, 6, 14, 32])
_TEXTURE_UNITS = np.array([6, 14, 32])


def edge_profile(picture: Picture, stations: Stations) -> Array:
    """How brightness and its variation change in the first few pixels into the region.

    A surface that curves away darkens towards its edge, and a sharp edge belongs with the sharp
    side. Texture that runs into a border is being cut off; texture that follows it is not.
    """
    offsets = (1j * _PROFILE_UNITS[:, None] + _ALONG_UNITS).ravel()
    patch = picture.grey.take(stations.cells(offsets, *picture.grey.shape))
    patch = patch.reshape(len(_PROFILE_UNITS), len(_ALONG_UNITS), -1)
    profile = patch.mean(axis=1)
    step = profile[2:4].mean(axis=0)
    step -= twins(step)
    slope = profile[1:] - profile[:-1]
    along = np.abs(patch[:, 1:] - patch[:, :-1]).mean(axis=1)
    across = np.abs(patch[1:] - patch[:-1]).mean(axis=1)
    detail = patch - profile[:, None]
    size = np.sqrt((detail * detail).sum(axis=1) + 20)
    # Does the variation on the border itself carry on into this region?
    on_border = detail[0] + twins(detail[0])[::-1]
    carries_on = (detail[1:4] * on_border).sum(axis=1) / (size[1:4] * (size[0] + twins(size[0])))
    return np.vstack(
        [
            np.arcsinh(slope / 4),
            np.arcsinh(slope * (step / (step * step + 100)) * 4),
            np.arcsinh(step / 8),
            np.log(np.abs(profile[0] - twins(profile[0])) + 2),
            np.log(along + 1),
            np.log(across + 1),
            carries_on,
        ]
    )


def region_appearance(picture: Picture, borders: Borders, stations: Stations) -> Array:
    """Each region's MEAN_COLOUR, the rest of its COLOUR, which is the spread, and its TEXTURE."""
    shape = picture.grain.shape
    # The cells beside the borders are added so that a region thinner than a cell has some too.
    beside = stations.cells(np.array([1j]), *shape)[0]
    region = np.append(borders.regions.on_grid(*shape), borders.side_region[stations.side])
    colour = picture.colour
    maps = np.vstack([colour, colour**2, picture.energy, [picture.grain.real, abs(picture.grain)]])
    maps = maps.reshape(len(maps), -1)
    samples = np.hstack([maps, maps[:, beside]])
    means = np.array([group_means(region, row, len(borders.regions)) for row in samples])
    means[_SPREAD] = np.log(np.maximum(means[_SPREAD] - means[MEAN_COLOUR] ** 2, 0) + 1e-4)
    return means


def colour(picture: Picture, stations: Stations, region_colour: Array) -> Array:
    """The colour at four depths, and how like it is to the two regions' (3, N) mean colours."""
    cells = stations.cells(1j * _COLOUR_UNITS, *picture.half.shape[:2])
    found = opponent_colours(picture.half.reshape(-1, 3).take(cells, axis=0))
    means = region_colour.astype(np.float32)[:, None]
    references = (means, twins(means), twins(found[:, 1:2]))
    distances = [np.log(np.abs(found - other).sum(axis=0) + 0.03) for other in references]
    return np.vstack([found[0], *np.arcsinh(8 * found[1:]), *distances])


def texture(picture: Picture, stations: Stations) -> tuple[Array, Array]:
    """Contrast at three scales and three depths, and the grain's angle to the border."""
    cells = stations.cells(1j * _TEXTURE_UNITS, *picture.grain.shape)
    energy = picture.energy.reshape(3, -1).take(cells, axis=1)
    grain = picture.grain.take(cells) * stations.tangent.conj() ** 2
    return np.vstack([*energy, grain.real, np.abs(grain)]), grain.imag
