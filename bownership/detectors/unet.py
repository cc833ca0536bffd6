"""The `fast` edge model: a small U-Net that runs on NumPy."""

from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.detectors.base import EdgeModel
from bownership.detectors.contours import PLANES
from bownership.detectors.layers import (
    ConvLayers,
    NumpyLayers,
    colour_planes,
    conv_shapes,
    residual_shapes,
)


class EdgeUNet(EdgeModel):
    """Its widths are for half of the photo's size, a quarter, and so on."""

    architecture = "edge U-Net"
    scales = range(2, 8)

    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        widths = self.widths
        shapes = conv_shapes("stem", 4, 3, widths[0])
        for scale, (finer, width) in enumerate(pairwise(widths), 1):
            shapes |= conv_shapes(f"down{scale}", 2, finer, width)
            shapes |= residual_shapes(f"see{scale}", width) | residual_shapes(f"mix{scale}", width)
            shapes |= conv_shapes(f"up{scale}", 1, width, finer)
        shapes |= conv_shapes("join", 3, widths[0], widths[0])
        return shapes | conv_shapes("output", 1, widths[0], 4 * PLANES)

    def scores(self, photo: Image.Image, features: FeatureSet) -> Array:
        # A last row or column that would cost a whole cell is copied from its neighbour.
        cell, (width, height) = 2 ** len(self.widths), photo.size
        rows, columns = (max(1, -(-(side - 2) // cell)) * cell for side in (height, width))
        planes = _fitted(colour_planes(photo), rows, columns)
        found = run_unet(NumpyLayers(self.weights), planes, len(self.widths))
        pixels = found.reshape(rows // 2, columns // 2, PLANES, 2, 2).transpose(2, 0, 3, 1, 4)
        whole = np.moveaxis(pixels.reshape(PLANES, rows, columns), 0, 2)
        return np.ascontiguousarray(np.moveaxis(_fitted(whole, height, width), 2, 0))


def run_unet(layers: ConvLayers, photo: Any, scales: int) -> Any:
    """At half size. Each plane has four channels, for the pixels of a cell in reading order."""
    seen = [layers.relu(layers.conv("stem", photo, 2))]
    for scale in range(1, scales):
        seen.append(layers.residual(f"see{scale}", layers.conv(f"down{scale}", seen[-1], 2)))
    values = seen[-1]
    for scale in reversed(range(1, scales)):
        coarser = layers.conv(f"up{scale}", layers.residual(f"mix{scale}", values))
        values = seen[scale - 1] + layers.doubled(coarser)
    return layers.conv("output", layers.relu(layers.conv("join", layers.relu(values))))


def _fitted(values: Array, rows: int, columns: int) -> Array:
    """(rows, columns, channels), by cutting off or repeating the bottom and right."""
    values = values[:rows, :columns]
    extra = [(0, rows - values.shape[0]), (0, columns - values.shape[1]), (0, 0)]
    return np.pad(values, extra, "edge") if np.any(extra) else values
