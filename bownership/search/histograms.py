"""Eleven histograms of a photo's colour and texture."""

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.cues.picture import measure_picture
from bownership.histograms import histogram, hue_bins, local_patterns
from bownership.search.method import shrink

_PATTERNS = 59
BINS = (108, 108, 144, *[_PATTERNS] * 5, 100, 120, 48)


def colour_and_texture(photo: Image.Image) -> Array:
    """The roots of the shares in all BINS, so that distances between photos are Hellinger's."""
    small = shrink(photo, 96_000)
    half = small.reduce(2)
    hue, saturation, value = (
        np.asarray(band).astype(np.intp) for band in half.convert("HSV").split()
    )
    colour = ((hue + 8) % 256 * 12 >> 8) * 9 + (saturation * 3 >> 8) * 3 + (value * 3 >> 8)
    greys = [np.asarray(image.convert("L")) for image in (small, half, half.reduce(2))]
    dy, dx = np.gradient(greys[1].astype(np.float32))
    strength = np.hypot(dx, dy)
    direction = (np.arctan2(dy, dx) * (8 / np.pi) + 8.5).astype(np.intp) % 8
    third = np.arange(half.height)[:, None] * 3 // half.height
    patterns = [local_patterns(grey, margin=3) for grey in greys]
    patterns += [
        local_patterns(np.asarray(band), margin=1) for band in half.convert("YCbCr").split()[1:]
    ]

    picture = measure_picture(photo)
    fine, middle, coarse = picture.energy
    busy = _bins(1.2 * middle + 0.3, 4)
    y, x = np.indices(busy.shape)
    central = (abs(y / busy.shape[0] - 0.5) < 0.3) & (abs(x / busy.shape[1] - 0.5) < 0.3)
    grain = _bins(4 * abs(picture.grain), 4) * 5 + _bins(2.5 * (fine - coarse) + 3, 5)
    binned = [
        (colour, None),
        (colour, strength),
        (third * 48 + direction * 6 + _bins(np.log2(strength + 1), 6), None),
        *((_uniform_bins()[codes], None) for codes in patterns),
        (hue_bins(picture.colour) * 4 + busy, None),
        (grain * 6 + _bins(1.5 * coarse, 6), None),
        (central * 24 + _bins(6 * picture.colour[0], 6) * 4 + busy, None),
    ]
    shares = [
        histogram(bins, count, weights) for (bins, weights), count in zip(binned, BINS, strict=True)
    ]
    return np.asarray(np.sqrt(np.concatenate(shares)))


def _bins(values: Array, count: int) -> Array:
    return np.asarray(np.clip(values, 0, count - 1).astype(np.intp))


def _uniform_bins() -> Array:
    """A bin for each of the 58 patterns that change at most twice, and one for the rest."""
    codes = np.arange(256, dtype=np.uint8)
    is_uniform = np.bitwise_count(codes ^ (codes << 1 | codes >> 7)) <= 2
    return np.where(is_uniform, np.cumsum(is_uniform), 0)
