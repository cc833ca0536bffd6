"""The structural similarity of two pictures, in memory that does not grow with them."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError

SSIM_WINDOW, _UQI_WINDOW = 11, 8
_STRIP_PIXELS = 150_000  # keeps the work in the cache, and memory flat


def grey(photo: Image.Image) -> Array:
    return np.asarray(photo.convert("L"))


def ssim(reference: Array, image: Array) -> float:
    """At full size, with Gaussian weights and the population covariance."""
    from skimage.metrics import structural_similarity

    if min(reference.shape) < SSIM_WINDOW:
        raise InputError(f"SSIM needs an image of {SSIM_WINDOW} pixels or more each way")

    def mean(first: Array, second: Array) -> Array:
        options = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 255}
        return np.asarray(structural_similarity(first, second, **options))

    return float(mean_over_strips(mean, reference, image, SSIM_WINDOW))


def mean_over_strips(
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
