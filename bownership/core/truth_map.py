"""The `truth/` map: 255 on the owner's side of a border, 128 on the other, 0 for no label."""

from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.core.labelling import Labelling, side_pixels
from bownership.errors import InputError
from bownership.files.images import open_image
from bownership.files.reading import reading
from bownership.geometry.borders import Borders

OWNER, GROUND = 255, 128


def open_truth_map(path: Path) -> Array:
    truth = np.asarray(open_image(path)[0].convert("L"))
    with reading(path, "truth map"):
        if ((truth != 0) & (truth != OWNER) & (truth != GROUND)).any():
            raise InputError(f"has values other than 0, {GROUND} and {OWNER}")
    return truth


def from_signs(signs: Array) -> Array:
    """The map for 1 on the owner's side, and -1 on the other."""
    return np.select([signs == 1, signs == -1], [OWNER, GROUND]).astype(np.uint8)


def read_truth_map(path: Path, mask: Array) -> Labelling:
    truth = open_truth_map(path)
    with reading(path, "truth map"):
        if truth.shape != mask.shape:
            found, wanted = (f"{shape[1]} x {shape[0]}" for shape in (truth.shape, mask.shape))
            raise InputError(f"is {found}, but its mask is {wanted}")
    return labelling_from_map(truth, mask)


def draw_truth_map(borders: Borders, in_front: Array, cracks: Array | slice = slice(None)) -> Array:
    """The map for the (2B,) sides that are in front, along all `cracks` or some.

    A pixel in a region one pixel thin can be in front on one side and behind on the other. The map
    cannot say both, so it leaves such a pixel blank.
    """
    side, pixels = side_pixels(borders, cracks)
    truth = np.zeros(borders.regions.mask.shape, np.uint8)
    owner, ground = (tuple(pixels[rows].T[::-1]) for rows in (in_front[side], in_front[side ^ 1]))
    truth[ground] = GROUND
    truth[owner] = np.where(truth[owner] == GROUND, 0, OWNER)
    return truth


def labelling_from_map(truth: Array, mask: Array) -> Labelling:
    """A row for each owner-side pixel and each region that it is marked to be in front of."""
    height, width = mask.shape
    y, x = np.nonzero(truth == OWNER)
    around_y = np.clip(y + np.array([[-1], [1], [0], [0]]), 0, height - 1)
    around_x = np.clip(x + np.array([[0], [0], [-1], [1]]), 0, width - 1)
    front, back = mask[y, x], mask[around_y, around_x]
    behind = (truth[around_y, around_x] == GROUND) & (back != front)
    for later in range(1, 4):
        behind[later] &= ~(behind[:later] & (back[:later] == back[later])).any(axis=0)
    pixel = np.nonzero(behind)[1]
    points = np.column_stack([x, y])[pixel] + 0.5
    return Labelling(points, front[pixel], back[behind], np.ones(len(pixel), bool))
