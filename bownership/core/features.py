"""What a backbone sees in a photo."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from bownership.arrays import Array


@dataclass(frozen=True)
class Features:
    grid: Array  # (rows, columns, channels)
    layers: int  # of the backbone, whose channels lie end to end in `grid`
    # Maps (x, y, 1) in the image to the grid, both as shares of their size. Training crops the
    # photo and keeps its features.
    placement: Array = field(default_factory=lambda: np.eye(2, 3))
    finer: tuple[Array, ...] = ()  # the earlier grids of a pyramid, the finest first

    @property
    def width(self) -> int:
        """The channels of one layer."""
        return int(self.grid.shape[-1] // self.layers)


FeatureSet = Mapping[str, Features]  # of one photo, by the backbone's name
