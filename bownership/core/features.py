"""What a backbone sees in a photo."""

from dataclasses import dataclass, field

import numpy as np

from bownership.arrays import Array


@dataclass(frozen=True)
class Features:
    grid: Array  # (rows, columns, channels)
    # Maps (x, y, 1) in the image to the grid, both as shares of their size. Training crops the
    # photo and keeps its features.
    placement: Array = field(default_factory=lambda: np.eye(2, 3))
