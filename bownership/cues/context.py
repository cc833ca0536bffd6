"""One image, and what several groups of cues derive from it. Each part is made when first used."""

from dataclasses import dataclass, field
from functools import cached_property

from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.cues.appearance import region_appearance
from bownership.cues.patches import Patches, sample_patches
from bownership.cues.picture import Picture, measure_picture
from bownership.cues.stations import Stations, place_stations
from bownership.geometry.borders import Borders
from bownership.geometry.outlines import Outlines, find_outlines


@dataclass(frozen=True)
class Context:
    borders: Borders
    photo: Image.Image | None
    features: FeatureSet
    patches: dict[str, Patches] = field(default_factory=dict)  # by backbone, of those used so far

    @cached_property
    def outlines(self) -> Outlines:
        return find_outlines(self.borders)

    @cached_property
    def stations(self) -> Stations:
        return place_stations(self.borders, self.outlines)

    @cached_property
    def picture(self) -> Picture:
        assert self.photo is not None, "a group that reads the photo must say so"
        return measure_picture(self.photo)

    @cached_property
    def region_appearance(self) -> Array:
        return region_appearance(self.picture, self.borders, self.stations)

    def patches_of(self, backbone: str) -> Patches:
        if backbone not in self.patches:
            features = self.features[backbone]
            self.patches[backbone] = sample_patches(features, self.borders, self.stations)
        return self.patches[backbone]
