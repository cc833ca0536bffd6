"""DINOv2-small."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.backbones.base import Backbone
from bownership.core.features import Features
from bownership.geometry.sizes import size_with_area

_SUMMARY_PATCHES = 256
_PATCH_PIXELS = 14
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)


class Dinov2Small(Backbone):
    name = "dinov2-small"
    repository = "facebook/dinov2-small"
    revision = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
    network_class = "Dinov2Model"
    layers, width, patches = (6, 9, 12), 384, 900

    def fits(self, config: Any) -> bool:
        found = (config.hidden_size, config.num_hidden_layers, config.patch_size)
        return found == (self.width, self.layers[-1], _PATCH_PIXELS)

    def features(self, photos: Sequence[Image.Image], patches: int | None = None) -> list[Features]:
        """Photos of the same aspect go through the network together."""
        network = self.network()
        import torch

        by_shape: dict[tuple[int, ...], dict[int, Array]] = defaultdict(dict)
        for index, photo in enumerate(photos):
            pixels = network_input(photo, patches or self.patches)
            by_shape[pixels.shape][index] = pixels
        found: dict[int, Array] = {}
        for (_, height, _), group in by_shape.items():
            batch = torch.from_numpy(np.stack(list(group.values()))).to(network.device)
            with torch.inference_mode():
                states = network(batch, output_hidden_states=True).hidden_states
                layers = [network.layernorm(states[layer][:, 1:]) for layer in self.layers]
                grids = torch.cat(layers, dim=2).cpu().numpy()
            grids = grids.reshape(len(group), height // _PATCH_PIXELS, -1, self.channels)
            found |= dict(zip(group, grids, strict=True))
        return [Features(found[index], len(self.layers)) for index in range(len(photos))]

    def summary(self, photo: Image.Image) -> Array:
        network = self.network()
        import torch

        batch = torch.from_numpy(network_input(photo, _SUMMARY_PATCHES)[None]).to(network.device)
        with torch.inference_mode():
            return np.asarray(network(batch).pooler_output[0].cpu().numpy())


def network_input(photo: Image.Image, patches: int) -> Array:
    """(3, h, w): the photo as the network takes it."""
    columns, rows = size_with_area(photo.size, patches)
    size = (columns * _PATCH_PIXELS, rows * _PATCH_PIXELS)
    resized = photo.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
    planes = np.array([np.asarray(band) for band in resized.split()], np.float32)
    return np.asarray((planes - 255 * _MEAN[:, None, None]) / (255 * _SPREAD[:, None, None]))
