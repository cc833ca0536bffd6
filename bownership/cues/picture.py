"""A photo's brightness, colour and texture at a standard size, whatever its resolution."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.geometry.sizes import AREA_IN_UNITS, size_with_area

_OPPONENT = np.array([[0.299, 0.587, 0.114], [1, -1, 0], [0.5, 0.5, -1]], np.float32) / 255
_SMALLEST_SIDE = 16


@dataclass(frozen=True)
class Picture:
    grey: Array  # (h, w) 0 to 255, at about one pixel to a unit
    half: Array  # (h / 2, w / 2, 3) RGB, 0 to 255
    colour: Array  # (3, h / 4, w / 4) brightness, red-green and yellow-blue
    energy: Array  # (3, h / 4, w / 4) log contrast at three scales
    grain: Array  # (h / 4, w / 4) complex: twice the gradient's angle, as long as it is coherent


def standard_size(photo: Image.Image) -> Image.Image:
    """The photo at about one pixel to a unit."""
    size = size_with_area(photo.size, AREA_IN_UNITS, _SMALLEST_SIDE)
    if 0.9 < photo.width * photo.height / AREA_IN_UNITS < 1.1 and min(photo.size) >= _SMALLEST_SIDE:
        return photo
    shrinking = size[0] < photo.width
    resampling = Image.Resampling.LANCZOS if shrinking else Image.Resampling.BICUBIC
    return photo.resize(size, resampling, reducing_gap=2)


def opponent_colours(rgb: Array) -> Array:
    """(3, ...) brightness, red-green and yellow-blue from (..., 3) RGB."""
    flat = _OPPONENT @ rgb.reshape(-1, 3).T.astype(np.float32)
    return np.asarray(flat.reshape(3, *rgb.shape[:-1]))


def measure_picture(photo: Image.Image) -> Picture:
    """Take the maps of an RGB photo."""
    photo = standard_size(photo)
    grey = np.asarray(photo.convert("L"), np.float32)
    half = photo.reduce(2)
    quarter = np.asarray(half.reduce(2))
    colour = opponent_colours(quarter)

    fine = np.zeros_like(grey)
    fine[1:-1, 1:-1] = np.abs(
        4 * grey[1:-1, 1:-1] - grey[2:, 1:-1] - grey[:-2, 1:-1] - grey[1:-1, 2:] - grey[1:-1, :-2]
    )
    dy, dx = map(np.asarray, np.gradient(np.asarray(half.convert("L"), np.float32)))
    xx, yy, xy = _block_means(dx * dx, 2), _block_means(dy * dy, 2), _block_means(dx * dy, 2)
    coarse_dy, coarse_dx = np.gradient(255 * colour[0])
    contrast = [_block_means(fine, 4) / 4, np.sqrt(xx + yy), np.sqrt(coarse_dx**2 + coarse_dy**2)]
    grain = (xx - yy + 2j * xy) / (xx + yy + 4)
    return Picture(grey, np.asarray(half), colour, np.log(np.array(contrast) + 0.7), grain)


def _block_means(values: Array, size: int) -> Array:
    return np.asarray(Image.fromarray(values).reduce(size))
