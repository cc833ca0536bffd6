"""What every segmenter offers."""

from abc import ABC, abstractmethod

from PIL import Image

from bownership.arrays import Array
from bownership.backbones.user import BackboneUser
from bownership.core.features import FeatureSet
from bownership.cues.picture import standard_size
from bownership.segmenters.scaling import to_size


class Segmenter(BackboneUser, ABC):
    @abstractmethod
    def partition(self, photo: Image.Image, features: FeatureSet, regions: int | None) -> Array:
        """(H, W) labels from 0 for a photo at the standard size: that many `regions`, if given."""

    def segment(
        self, photo: Image.Image, regions: int | None = None, features: FeatureSet | None = None
    ) -> Array:
        """An (H, W) mask of the RGB photo, with ids from 1. `features` saves running backbones."""
        small = standard_size(photo)
        labels = self.partition(small, self.features_of(photo, features), regions)
        return to_size(labels, photo)

    @abstractmethod
    def digest(self) -> str:
        """Changes whenever its masks may."""
