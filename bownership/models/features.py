"""What groups of cues need beside the photo: backbones' grids, and the `deep` edge model's maps."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.backbones.user import BackboneUser
from bownership.core.features import Features, FeatureSet
from bownership.cues.groups import EDGE_MAPS, features_for
from bownership.detectors.base import EdgeModel
from bownership.detectors.loading import load_edge_model


@dataclass(frozen=True, eq=False)
class CueSources(BackboneUser):
    groups: tuple[str, ...]

    @property
    def backbone_names(self) -> tuple[str, ...]:
        needs = (
            self._detector().backbone_names if name == EDGE_MAPS else [name]
            for name in features_for(self.groups)
        )
        return tuple(dict.fromkeys(name for names in needs for name in names))

    def features_of(self, photo: Image.Image, known: FeatureSet | None = None) -> FeatureSet:
        wanted = features_for(self.groups)
        if known is not None and all(name in known for name in wanted):
            return known
        found = super().features_of(photo, known)
        if EDGE_MAPS not in wanted:
            return found
        return {**found, EDGE_MAPS: edge_maps(self._detector(), photo, found)}

    def variants(self, photo: Image.Image, count: int) -> list[FeatureSet]:
        """For training. A backbone whose grid is read directly sees the photo in several ways."""
        wanted = features_for(self.groups)
        varied = [backbone for backbone in self.backbones if backbone.name in wanted]
        sets = [{each.name: each.variant(photo, n) for each in varied} for n in range(count)]
        found = self.features_of(photo, sets[0])
        return [{name: each.get(name, found[name]) for name in wanted} for each in sets]

    def _detector(self) -> EdgeModel:
        return load_edge_model("deep").on(self.runtime)


def edge_maps(detector: EdgeModel, photo: Image.Image, features: FeatureSet) -> Features:
    planes = detector.contours(photo, features)
    return Features(np.ascontiguousarray(np.moveaxis(planes, 0, 2), np.float16), 1)
