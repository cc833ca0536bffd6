"""The structural similarity of two pictures, in memory that does not grow with them."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError

SSIM_WINDOW, _SIGMA = 11, 1.5
_BLOCK = 16  # rows that one product of matrices blurs
_STRIP_PIXELS = 30_000  # keeps the work in the cache, and memory flat


def grey(photo: Image.Image) -> Array:
    return np.asarray(photo.convert("L"))


def ssim(reference: Array, image: Array) -> float:
    """At full size, with Gaussian weights and the population covariance."""
    if min(reference.shape) < SSIM_WINDOW:
        raise InputError(f"SSIM needs an image of {SSIM_WINDOW} pixels or more each way")

    def mean(first: Array, second: Array) -> Array:
        # By the sum and the difference, four planes are blurred and not five.
        both = np.array(
            [np.add(first, second, dtype=float), np.subtract(first, second, dtype=float)]
        )
        means = _blurred(both) ** 2
        variances = _blurred(both * both) - means
        return np.asarray((_likeness(means, 0.01) * _likeness(variances, 0.03)).mean())

    return float(mean_over_strips(mean, reference, image, SSIM_WINDOW))


def mean_over_strips(
    mean: Callable[[Array, Array], Array], reference: Array, image: Array, window: int
) -> Array:
    """The `mean` over all windows, taken on overlapping strips of rows."""
    places = len(reference) - window + 1
    rows = max(4 * window, _STRIP_PIXELS // reference.shape[1])
    total = sum(
        min(rows, places - top)
        * mean(*(side[top : top + rows + window - 1] for side in (reference, image)))
        for top in range(0, places, rows)
    )
    return np.asarray(total / places)


def _likeness(squares: Array, stabiliser: float) -> Array:
    of_sum, of_difference = squares[0] + 2 * (255 * stabiliser) ** 2, squares[1]
    return np.asarray((of_sum - of_difference) / (of_sum + of_difference))


def _blurred(values: Array) -> Array:
    """(N, H, W), where the window fits. BLAS does it several times as fast as `ndimage`."""
    reach = SSIM_WINDOW - 1
    weights = np.exp(-0.5 * ((np.arange(SSIM_WINDOW) - reach / 2) / _SIGMA) ** 2)
    band = sliding_window_view(np.pad(weights / weights.sum(), _BLOCK - 1), _BLOCK + reach)
    band = band[::-1].copy()
    for _ in range(2):
        blurred = np.empty((len(values), values.shape[1] - reach, values.shape[2]))
        for top in range(0, blurred.shape[1], _BLOCK):
            block = blurred[:, top : top + _BLOCK]
            rows = block.shape[1]
            np.matmul(band[:rows, : rows + reach], values[:, top : top + rows + reach], out=block)
        values = blurred.swapaxes(1, 2)
    return values
