"""Measures of an image against its reference, on 8-bit values."""

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import PhotoInput, read_photo
from bownership.metrics.ssim import SSIM_WINDOW, grey, mean_over_strips, ssim
from bownership.quality import blockwise

_UQI_WINDOW = 8


def compare(reference: PhotoInput, image: PhotoInput) -> dict[str, float | None]:
    """Measure how an image differs from its reference.

    Parameters
    ----------
    reference, image : str, Path, PIL.Image.Image or array
        They must have the same size.

    Returns
    -------
    dict
        "mse", "psnr", "ssim", "uqi", "imse", "blockwise" and that measure's three errors. PSNR is
        None for equal images.

    Examples
    --------
    >>> found = compare(np.full((20, 20), 100, np.uint8), np.full((20, 20), 102, np.uint8))
    >>> found["mse"], round(found["psnr"], 1)
    (4.0, 42.1)
    """
    photos = [read_photo(source) for source in (reference, image)]
    first, second = (photo.image for photo in photos)
    name = photos[1].path or "the image"
    if first.size != second.size:
        sizes = "{} x {}, but the reference is {} x {}".format(*second.size, *first.size)
        raise InputError(f"{name}: is {sizes}")
    if min(first.size) < SSIM_WINDOW:
        raise InputError(f"{name}: is smaller than the {SSIM_WINDOW} pixels of SSIM's window")
    colours, greys = (np.asarray(first), np.asarray(second)), (grey(first), grey(second))
    error = mse(*colours)
    blocks = mean_over_strips(blockwise.mean_errors, *colours, window=3)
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


def mse(reference: Array, image: Array) -> float:
    def mean(first: Array, second: Array) -> Array:
        return np.asarray(np.square(first.astype(np.int32) - second).mean())

    return float(mean_over_strips(mean, reference, image, window=1))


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

    return float(mean_over_strips(mean, reference, image, _UQI_WINDOW))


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

    joint = mean_over_strips(count, reference, image, window=1).reshape(256, 256)
    return float(
        (joint * (weighted(joint.sum(axis=1))[:, None] - weighted(joint.sum(axis=0))) ** 2).sum()
    )


def _window_sums(values: Array) -> Array:
    for step in (1, 2, 4):
        values = values[step:] + values[:-step]
        values = values[:, step:] + values[:, :-step]
    return values
