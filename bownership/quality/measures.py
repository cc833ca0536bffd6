"""Measures of an image against its reference, on 8-bit values."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.formats.images import PhotoInput, read_photo
from bownership.quality import blockwise

_SSIM_WINDOW, _UQI_WINDOW = 11, 8
_STRIP_PIXELS = 150_000  # keeps the work in the cache, and memory flat


def compare(reference: PhotoInput, image: PhotoInput) -> dict[str, float | None]:
    """Every measure of `image` against `reference`. PSNR is None for equal images."""
    photos = [read_photo(source) for source in (reference, image)]
    first, second = (photo.image for photo in photos)
    name = photos[1].path or "the image"
    if first.size != second.size:
        sizes = "{} x {}, but the reference is {} x {}".format(*second.size, *first.size)
        raise InputError(f"{name}: is {sizes}")
    if min(first.size) < _SSIM_WINDOW:
        raise InputError(f"{name}: is smaller than the {_SSIM_WINDOW} pixels of SSIM's window")
    colours, greys = (np.asarray(first), np.asarray(second)), (grey(first), grey(second))
    error = mse(*colours)
    blocks = _mean_over_strips(blockwise.mean_errors, *colours, window=3)
    names = ("contrast_error", "structure_error", "quantisation_error")
    return {
        "mse": error,
        "psnr": float(10 * np.log10(255**2 / error)) if error else None,
        "ssim": ssim(*greys),
        "uqi": uqi(*greys),
        "imse": imse(*greys),
        **dict(zip(names, blocks.tolist(), strict=True)),
        "blockwise": blockwise.score(blocks),
    }


def grey(photo: Image.Image) -> Array:
    return np.asarray(photo.convert("L"))


def mse(reference: Array, image: Array) -> float:
    def mean(first: Array, second: Array) -> Array:
        return np.asarray(np.square(first.astype(np.int32) - second).mean())

    return float(_mean_over_strips(mean, reference, image, window=1))


def ssim(reference: Array, image: Array) -> float:
    """At full size, with Gaussian weights and the population covariance."""
    from skimage.metrics import structural_similarity

    if min(reference.shape) < _SSIM_WINDOW:
        raise InputError(f"SSIM needs an image of {_SSIM_WINDOW} pixels or more each way")

    def mean(first: Array, second: Array) -> Array:
        options = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 255}
        return np.asarray(structural_similarity(first, second, **options))

    return float(_mean_over_strips(mean, reference, image, _SSIM_WINDOW))


def uqi(reference: Array, image: Array) -> float:
    """Wang and Bovik's universal index. A factor that flat or black windows leave as 0 / 0 is 1."""

    def mean(first: Array, second: Array) -> Array:
        x, y = first.astype(np.int32), second.astype(np.int32)
        # Whole numbers throughout, so that a flat window has a variance of exactly zero.
        sum_x, sum_y, squares, products = map(_window_sums, (x, y, x * x + y * y, x * y))
        brightness, agreement = sum_x * sum_x + sum_y * sum_y, sum_x * sum_y
        variance = _UQI_WINDOW**2 * squares - brightness
        covariance = _UQI_WINDOW**2 * products - agreement
        flat, black = variance == 0, brightness == 0
        index = (
            (2 * covariance + flat)
            / (variance + flat)
            * ((2 * agreement + black) / (brightness + black))
        )
        return np.asarray(index.mean())

    return float(_mean_over_strips(mean, reference, image, _UQI_WINDOW))


def imse(reference: Array, image: Array) -> float:
    """The MSE after each pixel is weighted by the self-information, in bits, of its grey level."""
    levels = np.arange(256)
    # The exponential pools dark levels, in which people see little difference.
    event = np.rint(255 * np.expm1(levels / 255) / np.expm1(1)).astype(int)

    def count(first: Array, second: Array) -> Array:
        pairs = (first.astype(np.intp) << 8 | second).ravel()
        return np.bincount(pairs, minlength=256 * 256) / first.size

    def weighted(shares: Array) -> Array:
        return np.asarray(levels * -np.log2(np.maximum(np.bincount(event, shares)[event], 1e-300)))

    joint = _mean_over_strips(count, reference, image, window=1).reshape(256, 256)
    return float(
        (joint * (weighted(joint.sum(axis=1))[:, None] - weighted(joint.sum(axis=0))) ** 2).sum()
    )


def _window_sums(values: Array) -> Array:
    for step in (1, 2, 4):
        values = values[step:] + values[:-step]
        values = values[:, step:] + values[:, :-step]
    return values


def _mean_over_strips(
    mean: Callable[[Array, Array], Array], reference: Array, image: Array, window: int
) -> Array:
    """The `mean` over all windows, taken on overlapping strips of rows."""
    places = len(reference) - window + 1
    rows = max(8 * window, _STRIP_PIXELS // reference.shape[1])
    total = sum(
        min(rows, places - top)
        * mean(*(side[top : top + rows + window - 1] for side in (reference, image)))
        for top in range(0, places, rows)
    )
    return np.asarray(total / places)
