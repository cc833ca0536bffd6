"""Known owners, in one form whatever file they came from, and their match to traced borders."""

from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.geometry.borders import Borders

REACH_PIXELS = 4.0
# In a table of owners, whether typed or exported.
OWNER_COLUMNS = ("image", "region_a", "region_b", "owner")
NO_OCCLUSION = "none"


@dataclass(frozen=True)
class Labelling:
    """One labeller's view of one image, as a row for each labelled pixel beside a border."""

    points: Array  # (N, 2) x, y in the mask's pixels
    front: Array  # (N,) the id of the owner
    back: Array  # (N,) the id of the other region
    occludes: Array  # (N,) False where the border is marked "no occlusion", and has no owner

    def select(self, rows: Array) -> Labelling:
        return Labelling(self.points[rows], self.front[rows], self.back[rows], self.occludes[rows])


def side_pixels(borders: Borders, cracks: Array | slice = slice(None)) -> tuple[Array, Array]:
    """The side of every pixel that touches a border, and the (N, 2) column and row of the pixel.

    A pixel is listed once for each side that it touches. `cracks` picks some of `crack_centres`.
    """
    border, centre, step = (column[cracks] for column in borders.crack_centres())
    leftwards = step[:, ::-1] * [0.5, -0.5]
    pixels = np.concatenate([centre + leftwards, centre - leftwards]).astype(np.int64)
    side = np.concatenate([2 * border, 2 * border + 1])
    height, width = borders.regions.mask.shape
    key = (side * height + pixels[:, 1]) * width + pixels[:, 0]
    once = np.unique(key, return_index=True)[1]
    return side[once], pixels[once]


def label_sides(borders: Borders, in_front: Array, flat: Array | None = None) -> Labelling:
    """Label whole borders: the (2B,) sides that are `in_front`, and the (B,) that are `flat`."""
    side, pixels = side_pixels(borders)
    owned = in_front[side]
    keep = owned if flat is None else owned | (flat[side >> 1] & (side % 2 == 0))
    ids = borders.side_ids.ravel()
    return Labelling(pixels + 0.5, ids[side], ids[side ^ 1], owned).select(keep)


def nearest_sides(borders: Borders, labelling: Labelling, reach: float = REACH_PIXELS) -> Array:
    """(N,) the owner's side of the nearest border between each row's two regions; -1 if none."""
    if not len(borders) or not len(labelling.front):
        return np.full(len(labelling.front), -1)
    ids = np.column_stack([labelling.front, labelling.back])
    crack = nearest_cracks(borders, labelling.points, ids, reach)
    found = borders.of_crack[crack]
    return np.where(crack >= 0, 2 * found + (borders.side_ids[found, 0] != labelling.front), -1)


def nearest_cracks(
    borders: Borders, points: Array, ids: Array, reach: float = REACH_PIXELS
) -> Array:
    """For each point, the nearest crack between its (N, 2) `ids`; -1 if none is in reach."""
    border, centres, _ = borders.crack_centres()
    pair = number_pairs(np.concatenate([borders.side_ids, ids]))
    return nearest_alike(centres, pair[border], points, pair[len(borders) :], reach)


def number_pairs(ids: Array) -> Array:
    """(N,) one number for the rows of the (N, 2) `ids` that have the same two, in either order."""
    low, high = np.sort(np.unique(ids, return_inverse=True)[1].reshape(-1, 2), axis=1).T
    return np.unique(low * ids.size + high, return_inverse=True)[1]


def nearest_alike(places: Array, kinds: Array, points: Array, wanted: Array, reach: float) -> Array:
    """For each point, the nearest of `places` whose kind it wants; -1 if none is in reach."""
    from scipy.spatial import KDTree  # slow to import, and labelling a photo does not need it

    # A third axis holds different kinds further apart than the reach.
    tree = KDTree(np.column_stack([places, 2.0 * reach * kinds]), balanced_tree=False)
    queries = np.column_stack([points, 2.0 * reach * wanted])
    distance, nearest = tree.query(queries, distance_upper_bound=reach)
    return np.where(np.isfinite(distance), nearest, -1)
