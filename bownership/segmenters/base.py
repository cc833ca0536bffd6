"""What every segmenter offers."""

from abc import ABC, abstractmethod

from PIL import Image

from bownership.arrays import Array
from bownership.backbones.user import BackboneUser


class Segmenter(BackboneUser, ABC):
    @abstractmethod
    def segment(self, photo: Image.Image, regions: int | None = None) -> Array:
        """An (H, W) mask of the RGB photo with ids from 1: that many `regions`, if it is given."""

    @abstractmethod
    def digest(self) -> str:
        """Changes whenever its masks may."""
