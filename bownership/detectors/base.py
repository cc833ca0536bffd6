"""What every edge model offers."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from PIL import Image

from bownership.arrays import Array
from bownership.backbones.user import BackboneUser
from bownership.core.features import Features, FeatureSet
from bownership.cues.picture import standard_size
from bownership.detectors.contours import from_scores
from bownership.networks.optimiser import Weights


@dataclass(frozen=True, eq=False)
class EdgeModel(BackboneUser, ABC):
    """A trained model of occlusion edges, from `train`. Pass it to `edges`, or to `save_model`.

    Attributes
    ----------
    backbone_names : tuple of str
        The pretrained networks that it runs.
    digest : str
        Identifies its weights.

    Examples
    --------
    >>> bownership.load_edge_model("deep").backbone_names
    ('dinov2-small', 'sam2.1-hiera-tiny')
    """

    kind: ClassVar[str] = "edges"
    architecture: ClassVar[str]  # a released one never changes
    scales: ClassVar[range]  # how many widths it may have

    widths: tuple[int, ...]  # the channels at each scale, the finest first
    weights: Weights = field(repr=False)
    file: Path | None = field(default=None, repr=False)  # that it was loaded from

    @abstractmethod
    def weight_shapes(self) -> dict[str, tuple[int, ...]]: ...

    @abstractmethod
    def scores(self, photo: Image.Image, features: FeatureSet) -> Array:
        """The network's (4, H, W) output for a photo at the standard size."""

    def contours(self, photo: Image.Image, features: FeatureSet | None = None) -> Array:
        """The maps of `detectors.contours`, at the standard size."""
        if features and self.digest in features:
            return features[self.digest].grid.transpose(2, 0, 1)
        return from_scores(self.scores(standard_size(photo), self.features_of(photo, features)))

    def with_contours(self, photo: Image.Image, known: FeatureSet | None = None) -> FeatureSet:
        """`features_of`, and its own maps among them, so that it need not run again."""
        found = self.features_of(photo, known)
        return {**found, self.digest: Features(self.contours(photo, found).transpose(1, 2, 0), 1)}

    def files(self) -> list[Path | None]:
        return [self.file, *super().files()]

    @cached_property
    def digest(self) -> str:
        content = b"".join(self.weights[name].tobytes() for name in sorted(self.weights))
        return hashlib.sha256(content).hexdigest()[:16]
