"""DINOv2-small."""

from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.backbones.base import Backbone
from bownership.backbones.runtime import Checkpoint

_SUMMARY_PATCHES = 256


class Dinov2Small(Backbone):
    name = "dinov2-small"
    checkpoint = Checkpoint(
        "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", "Dinov2Model", 88
    )
    layers, width, patch_pixels, patches = (6, 9, 12), 384, 14, 900

    def fits(self, config: Any) -> bool:
        found = (config.hidden_size, config.num_hidden_layers, config.patch_size)
        return found == (self.width, self.layers[-1], self.patch_pixels)

    def run(self, network: Any, pixels: Any) -> list[Any]:
        import torch

        states = network(pixels, output_hidden_states=True).hidden_states
        layers = [network.layernorm(states[layer][:, 1:]) for layer in self.layers]
        rows = pixels.shape[2] // self.patch_pixels
        return [torch.cat(layers, dim=2).reshape(len(pixels), rows, -1, self.channels)]

    def summary(self, photo: Image.Image) -> Array:
        """One vector for the whole photo."""
        network = self.network()
        import torch

        batch = torch.from_numpy(self.pixels(photo, _SUMMARY_PATCHES)[None]).to(network.device)
        with torch.no_grad():
            return np.asarray(network(batch).pooler_output[0].cpu().numpy())
