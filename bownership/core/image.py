"""An image with its regions."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.result import Source
from bownership.geometry.borders import Borders
from bownership.geometry.sizes import Size


@dataclass(frozen=True)
class SegmentedImage:
    """One image, ready for a model."""

    photo: Image.Image | None
    borders: Borders
    names: dict[int, str]
    source: Source

    @property
    def mask(self) -> Array:
        return self.borders.regions.mask

    @property
    def size(self) -> Size:
        """The photo's size or, without one, the mask's."""
        return self.photo.size if self.photo else (self.mask.shape[1], self.mask.shape[0])

    def in_photo(self, points: Array) -> Array:
        """(N, 2) points in the mask's pixels, in the photo's."""
        scale = np.divide(self.size, self.mask.shape[::-1])
        return points if (scale == 1).all() else np.round(points * scale, 2)
