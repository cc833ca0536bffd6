"""What every backbone offers."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from bownership.arrays import Array
from bownership.backbones.runtime import DEFAULT_RUNTIME, Checkpoint, Runtime
from bownership.core.features import Features
from bownership.errors import ModelError
from bownership.geometry.sizes import size_with_area

_MEAN = np.array([0.485, 0.456, 0.406], np.float32)  # of ImageNet
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)
_VARIANTS = ((1, 1.0), (11 / 18, 1.0), (0.8, 0.4))  # the share of the patches, and of the colour


@dataclass(frozen=True)
class Backbone(ABC):
    """A frozen, pretrained network. It is loaded at first use, so it is cheap to make and send.

    Models are trained on its exact features, so a released backbone never changes.
    """

    name: ClassVar[str]
    checkpoint: ClassVar[Checkpoint]
    layers: ClassVar[tuple[int, ...]]
    width: ClassVar[int]  # the channels of each layer
    finer: ClassVar[tuple[int, ...]] = ()  # the channels of any finer grids
    patch_pixels: ClassVar[int]
    patches: ClassVar[int]  # whatever the aspect, so that a wide photo is not seen more coarsely

    runtime: Runtime = DEFAULT_RUNTIME

    @abstractmethod
    def run(self, network: Any, pixels: Any) -> list[Any]:
        """Tensors of (N, rows, columns, channels): any finer grids, and then the main one."""

    @abstractmethod
    def fits(self, config: Any) -> bool:
        """Whether a local copy with this `transformers` configuration has the right shape."""

    @property
    def channels(self) -> int:
        return self.width * len(self.layers)

    def record(self) -> dict[str, Any]:
        """How a model file describes it."""
        return {
            "name": self.name,
            "repository": self.checkpoint.repository,
            "revision": self.checkpoint.revision,
            "width": self.width,
            "patches": self.patches,
            "layers": list(self.layers),
        }

    def network(self) -> Any:
        network = self.runtime.load(self.name, self.checkpoint)
        if not self.fits(network.config):
            raise ModelError(
                f"{network.name_or_path}: is not a copy of {self.checkpoint.repository}"
            )
        return network

    def pixels(self, photo: Image.Image, patches: int | None = None) -> Array:
        """(3, H, W): an RGB photo as the network takes it, for a grid of about `patches` cells."""
        columns, rows = size_with_area(photo.size, patches or self.patches)
        size = (columns * self.patch_pixels, rows * self.patch_pixels)
        resized = photo.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
        planes = np.array([np.asarray(band) for band in resized.split()], np.float32)
        return np.asarray((planes - 255 * _MEAN[:, None, None]) / (255 * _SPREAD[:, None, None]))

    def tensors(self, pixels: Sequence[Array]) -> list[Any]:
        """What `run` gives, on the device, for `pixels` that all have one shape."""
        network = self.network()
        import torch

        with torch.no_grad():
            return self.run(network, torch.from_numpy(np.stack(pixels)).to(network.device))

    def features(self, photos: Sequence[Image.Image], patches: int | None = None) -> list[Features]:
        """Photos of the same aspect go through the network together."""
        by_shape: dict[tuple[int, ...], dict[int, Array]] = defaultdict(dict)
        for index, photo in enumerate(photos):
            pixels = self.pixels(photo, patches)
            by_shape[pixels.shape][index] = pixels
        found = {}
        for group in by_shape.values():
            grids = [each.float().cpu().numpy() for each in self.tensors([*group.values()])]
            for index, *finer, grid in zip(group, *grids, strict=True):
                found[index] = Features(grid, len(self.layers), finer=tuple(finer))
        return [found[index] for index in range(len(photos))]

    def variant(self, photo: Image.Image, number: int) -> Features:
        """For training: the same photo's features, but seen mirrored, paler or at another size.

        Number 0 is the photo as it is. With the others, a network cannot learn a photo by heart.
        """
        share, colour = _VARIANTS[number // 2 % len(_VARIANTS)]
        seen = ImageEnhance.Color(ImageOps.mirror(photo) if number % 2 else photo).enhance(colour)
        [found] = self.features([seen], round(share * self.patches))
        grid = found.grid[:, ::-1] if number % 2 else found.grid
        return replace(found, grid=np.ascontiguousarray(grid, np.float16))
