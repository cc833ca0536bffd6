"""What every model offers."""

import hashlib
import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from PIL import Image

from bownership.arrays import Array
from bownership.backbones.user import BackboneUser
from bownership.core.features import FeatureSet
from bownership.geometry.borders import Borders
from bownership.models.prediction import Prediction

_DESCRIPTION = ("architecture", "cues", "backbones")


@dataclass(frozen=True, eq=False)
class Model(BackboneUser, ABC):
    """A trained model, from `load_model` or `train`. Pass it wherever a model's name can go.

    Attributes
    ----------
    kind : str
        "paper", "fast" or "deep".
    cues : tuple of str
        The groups of cues that it reads. No others are measured.
    backbone_names : tuple of str
        The pretrained networks that it runs.
    digest : str
        Identifies its weights. Results record it.

    Examples
    --------
    >>> model = bownership.load_model("deep")
    >>> model.kind, model.cues[:2], model.backbone_names
    ('deep', ('curvature', 'surroundings'), ('dinov2-small', 'sam2.1-hiera-tiny'))
    """

    # Names the code that runs these weights. Like a group of cues, a released one never changes.
    architecture: ClassVar[str]

    kind: str
    file: Path | None = field(default=None, kw_only=True, repr=False)  # that it was loaded from

    @property
    @abstractmethod
    def cues(self) -> tuple[str, ...]: ...

    @property
    def reads_photos(self) -> bool:
        return True

    @abstractmethod
    def predict(
        self, borders: Borders, photo: Image.Image | None, features: FeatureSet | None = None
    ) -> Prediction:
        """For an image that has at least one border. `features` saves running the backbones."""

    @abstractmethod
    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The settings and arrays that a model file holds."""

    @classmethod
    @abstractmethod
    def unpack(cls, settings: dict[str, Any], arrays: dict[str, Array]) -> Model:
        """The reverse of `pack`. It checks what it is given."""

    def files(self) -> list[Path | None]:
        return [self.file, *super().files()]

    def description(self) -> dict[str, Any]:
        """The settings that say which code the weights need."""
        backbones = [backbone.record() for backbone in self.backbones]
        return dict(zip(_DESCRIPTION, (self.architecture, list(self.cues), backbones), strict=True))

    @cached_property
    def digest(self) -> str:
        settings, arrays = self.pack()
        content = json.dumps(_without_description(settings), sort_keys=True).encode()
        content += b"".join(arrays[name].tobytes() for name in sorted(arrays))
        return hashlib.sha256(content).hexdigest()[:16]


def _without_description(settings: Any) -> Any:
    """Version 1 files have none, and a model must keep its digest, since annotations record it."""
    if not isinstance(settings, dict):
        return settings
    return {k: _without_description(v) for k, v in settings.items() if k not in _DESCRIPTION}
