"""The maps that an edge model gives, and that it is trained to give."""

from functools import partial

import numpy as np

from bownership.arrays import Array, group_means, sigmoid
from bownership.core.targets import Targets
from bownership.geometry.borders import Borders
from bownership.geometry.sizes import Size

# Planes of a (4, H, W) array, at about one pixel to a unit. EDGE is the probability of an occlusion
# edge, and BOUNDARY that of any border between regions. TOWARD is the mean of the unit vector, as x
# and y, that points to the owner; it is short where the owner is in doubt.
EDGE, BOUNDARY, TOWARD = 0, 1, slice(2, 4)
PLANES = 4
# In a training target, TOWARD is multiplied by EDGE, and one more plane says where EDGE is known.
KNOWN = 4
# Edges are rare, so training weights them. That multiplies the odds of EDGE and BOUNDARY.
EDGE_WEIGHT = 4

_SPREAD = 1.5  # pixels over which the direction is averaged
_UNKNOWN_PIXELS = 7  # the width of the strip along a border without a label


def from_scores(scores: Array) -> Array:
    """The maps for a network's (4, H, W) output: two log-odds, and a von Mises vector."""
    sureness = np.hypot(*scores[TOWARD])
    # Close to I1(k) / I0(k) / k, which turns the vector into its distribution's mean.
    toward = scores[TOWARD] / np.sqrt(4 + sureness * (sureness + 0.5))
    return np.concatenate([sigmoid(scores[: TOWARD.start]), toward])


def unweighted(planes: Array) -> Array:
    """EDGE or BOUNDARY as a true probability for each pixel."""
    return np.asarray(planes / (EDGE_WEIGHT - (EDGE_WEIGHT - 1) * planes))


def smoothed(plane: Array, pixels: int = 1) -> Array:
    """Blurred by a binomial filter with that standard deviation."""
    plane = np.pad(plane, 2 * pixels**2, "edge")
    for _ in range(4 * pixels**2):
        plane = plane[1:] + plane[:-1]
        plane = plane[:, 1:] + plane[:, :-1]
    return np.asarray(plane * 0.25 ** (4 * pixels**2))


def target_maps(borders: Borders, targets: Targets, size: Size) -> Array:
    """(5, H, W) at that size. The pixels on both sides of a border count as its edge."""
    from scipy import ndimage  # slow to import, and only training needs it

    border, centres, steps = borders.crack_centres()
    centres = centres * size / borders.regions.mask.shape[::-1]
    leftwards = steps[:, ::-1] * [1, -1]
    sides = np.concatenate([centres + leftwards / 2, centres - leftwards / 2])
    x, y = np.clip(sides.astype(int), 0, np.subtract(size, 1)).T
    pixel, border = y * size[0] + x, np.tile(border, 2)

    def drawn(values: Array) -> Array:
        return group_means(pixel, values, size[0] * size[1]).reshape(size[::-1])

    is_known = np.maximum(targets.owner_weight, targets.occlusion_weight)[border] > 0
    edge = drawn(targets.occludes[border])
    lean = ((2 * targets.first_owns - 1) * targets.occludes)[border]
    # The steps of a staircase add up to less than their length, so the length is put back.
    blur = partial(ndimage.gaussian_filter, sigma=_SPREAD)
    toward = np.array([blur(drawn(lean * axis)) for axis in np.tile(leftwards, (2, 1)).T])
    toward *= blur(drawn(np.abs(lean))) / (np.hypot(*toward) * blur(edge) + 1e-9)
    unknown = ndimage.maximum_filter(drawn(1.0 * ~is_known), _UNKNOWN_PIXELS)
    known = np.maximum(1 - unknown, edge > 0)
    return np.array([edge, drawn(np.ones(len(pixel))), *toward * edge, known], np.float16)
