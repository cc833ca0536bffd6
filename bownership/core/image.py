"""An image with its regions."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.core.reading import Reading
from bownership.core.result import Source
from bownership.geometry.borders import Borders
from bownership.geometry.regions import Regions
from bownership.geometry.sizes import Size


@dataclass(frozen=True)
class SegmentedImage:
    """A photo, if there is one, with its repaired and traced mask."""

    photo: Image.Image | None
    borders: Borders
    names: dict[int, str]
    source: Source
    known_digest: str | None = None
    other_files: tuple[Path, ...] = ()  # that the mask was read from, beside `source.mask`
    features: FeatureSet = field(default_factory=dict)  # any that were needed to make the mask
    reading: Reading | None = None
    as_read: Regions | None = None  # where the repair changed the mask

    @cached_property
    def mask_digest(self) -> str:
        """Of the mask as it was read, so that a better repair does not change it."""
        return self.known_digest or (self.as_read or self.borders.regions).digest()

    @property
    def mask(self) -> Array:
        return self.borders.regions.mask

    @property
    def size(self) -> Size:
        """The photo's size or, without one, the mask's."""
        return self.photo.size if self.photo else (self.mask.shape[1], self.mask.shape[0])

    @property
    def mask_scale(self) -> Array:
        """From the photo's x and y to the mask's."""
        return np.asarray(np.divide(self.mask.shape[::-1], self.size))

    def in_photo(self, points: Array) -> Array:
        """(N, 2) points in the mask's pixels, in the photo's."""
        scale = np.divide(self.size, self.mask.shape[::-1])
        return points if (scale == 1).all() else np.round(points * scale, 2)
