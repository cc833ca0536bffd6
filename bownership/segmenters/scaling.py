"""Takes a label map from the standard size to the photo's."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.regions import find_regions
from bownership.geometry.regions import resized as resized_mask


def to_size(labels: Array, width: int, height: int) -> Array:
    """Resize with smooth outlines, and number the regions from 1 in reading order."""
    labels = labels.astype(np.min_scalar_type(int(labels.max()) + 1))
    resized = resized_mask(labels, height, width)
    if min(width / labels.shape[1], height / labels.shape[0]) > 2:
        _round_steps(resized, labels)
    regions = find_regions(resized)
    return regions.paint(np.arange(1, len(regions) + 1, dtype=labels.dtype))


def _round_steps(resized: Array, labels: Array) -> None:
    """Where three of four coarse cells agree, cut the fourth's corner off, in place."""
    (rows, columns), (height, width) = labels.shape, resized.shape
    reach = int(np.ceil(max(height / rows, width / columns)))
    corners = [labels[:-1, :-1], labels[:-1, 1:], labels[1:, :-1], labels[1:, 1:]]
    dy, dx = np.indices((reach, reach)).reshape(2, -1)
    triangle = (dy + 0.5) * rows / height + (dx + 0.5) * columns / width < 0.5
    dy, dx = dy[triangle], dx[triangle]
    for odd, cell in enumerate(corners):
        first, second, third = corners[:odd] + corners[odd + 1 :]
        row, column = np.nonzero((first == second) & (second == third) & (cell != first))
        y = np.ceil((row + 1) * height / rows - 0.5).astype(int)[:, None]
        x = np.ceil((column + 1) * width / columns - 0.5).astype(int)[:, None]
        resized[y + dy if odd & 2 else y - 1 - dy, x + dx if odd & 1 else x - 1 - dx] = first[
            row, column, None
        ]
