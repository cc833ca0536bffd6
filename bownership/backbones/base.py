"""What every backbone offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from bownership.arrays import Array
from bownership.backbones.runtime import DEFAULT_RUNTIME, Runtime
from bownership.core.features import Features
from bownership.errors import ModelError

_VARIANTS = ((1, 1.0), (11 / 18, 1.0), (0.8, 0.4))  # the share of the patches, and of the colour


@dataclass(frozen=True)
class Backbone(ABC):
    """A frozen, pretrained network. It is loaded at first use, so it is cheap to make and send.

    Models are trained on its exact features, so a released backbone never changes.
    """

    name: ClassVar[str]
    repository: ClassVar[str]  # on the Hugging Face hub
    revision: ClassVar[str]
    network_class: ClassVar[str]  # in `transformers`
    layers: ClassVar[tuple[int, ...]]
    width: ClassVar[int]  # the channels of each layer
    patches: ClassVar[int]  # whatever the aspect, so that a wide photo is not seen more coarsely

    runtime: Runtime = DEFAULT_RUNTIME

    @abstractmethod
    def features(self, photos: Sequence[Image.Image], patches: int | None = None) -> list[Features]:
        """A grid of about `patches` cells for each RGB photo."""

    @abstractmethod
    def summary(self, photo: Image.Image) -> Array:
        """One vector for the whole photo."""

    @abstractmethod
    def fits(self, config: Any) -> bool:
        """Whether a local copy with this `transformers` configuration has the right shape."""

    @property
    def channels(self) -> int:
        return self.width * len(self.layers)

    def record(self) -> dict[str, Any]:
        """How a model file describes it."""
        fields = ("name", "repository", "revision", "width", "patches")
        return {name: getattr(self, name) for name in fields} | {"layers": list(self.layers)}

    def network(self) -> Any:
        network = self.runtime.load(self.network_class, self.repository, self.revision)
        if not self.fits(network.config):
            raise ModelError(f"{network.name_or_path}: is not a copy of {self.repository}")
        return network

    def variant(self, photo: Image.Image, number: int) -> Features:
        """For training: the same photo's features, but seen mirrored, paler or at another size.

        Number 0 is the photo as it is. With the others, a network cannot learn a photo by heart.
        """
        share, colour = _VARIANTS[number // 2 % len(_VARIANTS)]
        seen = ImageEnhance.Color(ImageOps.mirror(photo) if number % 2 else photo).enhance(colour)
        [found] = self.features([seen], round(share * self.patches))
        grid = found.grid[:, ::-1] if number % 2 else found.grid
        return replace(found, grid=np.ascontiguousarray(grid, np.float16))
