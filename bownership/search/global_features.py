"""Varlamov and Sharapov's features of a whole photo."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.histograms import histogram
from bownership.search.method import shrink, thumbnail

THUMBNAIL = "thumbnail"
_PIXELS = 192 * 128
_EDGE_LEVELS = 20


def _grey(photo: Image.Image) -> Array:
    return np.asarray(photo.convert("L"), np.float32)


def _detail(photo: Image.Image) -> float:
    """The share of pixels that lie on an edge."""
    return float(np.mean(np.hypot(*np.gradient(_grey(photo))) > _EDGE_LEVELS))


def _symmetry(photo: Image.Image) -> float:
    grey = _grey(photo.reduce(4))
    return float(1 - np.abs(grey - grey[:, ::-1]).mean() / 255)


def _texture(photo: Image.Image) -> float:
    """The share of 8 x 8 blocks that are busy all over."""
    busy = Image.fromarray(np.hypot(*np.gradient(_grey(photo))) > _EDGE_LEVELS / 5).convert("L")
    return float(np.mean(np.asarray(busy.reduce(8)) > 0.7 * 255))


def _faces(photo: Image.Image) -> float:
    found = _cascade().detect_multi_scale(
        _grey(photo) / 255, 1.25, 1.5, (24, 24), (min(photo.size),) * 2
    )
    return float(bool(found))


@cache
def _cascade() -> Any:
    from skimage.data import lbp_frontal_face_cascade_filename
    from skimage.feature import Cascade

    return Cascade(lbp_frontal_face_cascade_filename())


def _yuv(band: int) -> Callable[[Image.Image], Array]:
    return lambda photo: histogram(np.asarray(photo.convert("YCbCr").getchannel(band)) >> 4, 16)


# Each feature's number of values, and how to measure it.
FEATURES: dict[str, tuple[int, Callable[[Image.Image], Array | float]]] = {
    "mean RGB": (
        3,
        lambda photo: (
            np.reshape(photo.histogram(), (3, 256))
            @ np.arange(256)
            / (255 * photo.width * photo.height)
        ),
    ),
    "median brightness": (1, lambda photo: float(np.median(_grey(photo))) / 255),
    "detail": (1, _detail),
    "symmetry": (1, _symmetry),
    "texture": (1, _texture),
    "aspect": (1, lambda photo: float(np.log(photo.width / photo.height))),
    "faces": (1, _faces),
    "Y histogram": (16, _yuv(0)),
    "U histogram": (16, _yuv(1)),
    "V histogram": (16, _yuv(2)),
    THUMBNAIL: (32 * 32, lambda photo: thumbnail(photo).ravel() / 255),  # last: see `pair_features`
}


def working_copy(photo: Image.Image) -> Image.Image:
    return shrink(photo, _PIXELS)


def measure(photo: Image.Image, names: Sequence[str]) -> Array:
    """The named features of a `working_copy`, end to end."""
    return np.hstack(
        [FEATURES[name][1](photo) for name in names], dtype=np.float32, casting="unsafe"
    )


def pair_widths(names: Sequence[str]) -> list[int]:
    return [1 if name == THUMBNAIL else FEATURES[name][0] for name in names]


def pair_features(first: Array, second: Array, names: Sequence[str]) -> Array:
    """Absolute differences, and one RMS difference for the thumbnails. The two sides broadcast."""
    if THUMBNAIL not in names:
        return np.asarray(np.abs(first - second))
    size = FEATURES[THUMBNAIL][0]
    ours, theirs = first[..., -size:], second[..., -size:]
    squares = np.vecdot(ours, ours) + np.vecdot(theirs, theirs) - 2 * np.vecdot(ours, theirs)
    return np.column_stack(
        [np.abs(first[..., :-size] - second[..., :-size]), np.sqrt(np.maximum(squares, 0) / size)]
    )
