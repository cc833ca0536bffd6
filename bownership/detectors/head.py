"""The `deep` edge model: a head on the frozen features of SAM's encoder and of DINOv2."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.backbones.runtime import half_precision
from bownership.core.features import FeatureSet
from bownership.detectors.base import EdgeModel
from bownership.detectors.contours import PLANES
from bownership.detectors.layers import TorchLayers, colour_planes, conv_shapes, residual_shapes

_DINO, _SAM = "dinov2-small", "sam2.1-hiera-tiny"
_DINO_STAGE = 3  # the scale at which its patches are about as large as SAM's cells


class EdgeHead(EdgeModel):
    """Its five widths are for the photo's own pixels, and for SAM's four stages."""

    architecture = "edge head"
    scales = range(5, 6)

    @property
    def backbone_names(self) -> tuple[str, ...]:
        return (_DINO, _SAM)

    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        dino, sam = self.backbones
        widths = self.widths
        shapes = conv_shapes("dino", 1, dino.channels, widths[_DINO_STAGE])
        for stage, channels in enumerate((*sam.finer, sam.channels), 1):
            shapes |= conv_shapes(f"sam{stage}", 1, channels, widths[stage])
            shapes |= residual_shapes(f"mix{stage}", widths[stage])
            shapes |= conv_shapes(f"up{stage}", 1, widths[stage], widths[stage - 1])
        shapes |= conv_shapes("photo", 3, 3, widths[0]) | conv_shapes(
            "join", 3, widths[0], widths[0]
        )
        return shapes | conv_shapes("output", 1, widths[0], PLANES)

    def scores(self, photo: Image.Image, features: FeatureSet) -> Array:
        device = self.backbones[0].network().device
        import torch

        def batch(grid: Array) -> Any:
            return torch.from_numpy(grid).to(device, torch.float32)[None]

        grids = [features[_DINO].grid, *features[_SAM].finer, features[_SAM].grid]
        layers = TorchLayers({name: batch(values)[0] for name, values in self.weights.items()})
        with torch.no_grad(), half_precision(device):
            scores = run_head(
                layers, batch(colour_planes(photo)), [normalised(batch(g)) for g in grids]
            )
        return np.asarray(scores[0].float().cpu().numpy())


def normalised(grid: Any) -> Any:
    from torch.nn.functional import layer_norm

    return layer_norm(grid, grid.shape[-1:]).to(grid.dtype)


def run_head(layers: TorchLayers, photos: Any, grids: Sequence[Any], dropout: float = 0) -> Any:
    """(N, 4, H, W) scores. The photos and the backbones' `normalised` grids have channels last."""
    from torch.nn.functional import dropout2d

    def projected(name: str, grid: Any) -> Any:
        return layers.conv(name, dropout2d(grid.permute(0, 3, 1, 2), dropout, dropout > 0))

    dino, *stages = grids
    coarser = None
    for stage, grid in reversed(list(enumerate(stages, 1))):
        values = projected(f"sam{stage}", grid)
        if stage == _DINO_STAGE:
            values = values + layers.resized(projected("dino", dino), values)
        if coarser is not None:
            values = values + layers.resized(coarser, values)
        coarser = layers.conv(f"up{stage}", layers.residual(f"mix{stage}", values))
    values = layers.conv("photo", photos.permute(0, 3, 1, 2))
    values = layers.relu(values + layers.resized(coarser, values))
    return layers.conv("output", layers.relu(layers.conv("join", values)))
