"""The layers of the edge networks, for NumPy and for PyTorch.

A network is written once, against `ConvLayers`. A convolution's weights are a matrix, with a row
for each place in its window and each input channel, and a column for each output channel.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from bownership.arrays import Array
from bownership.networks.optimiser import Weights

_BLOCK_VALUES = 200_000  # of unfolded windows, so that they stay in the cache


@dataclass(frozen=True)
class ConvLayers(ABC):
    weights: Weights

    @abstractmethod
    def conv(self, name: str, values: Any, stride: int = 1) -> Any: ...

    @abstractmethod
    def relu(self, values: Any) -> Any: ...

    @abstractmethod
    def doubled(self, values: Any) -> Any:
        """Each cell becomes four."""

    def residual(self, name: str, values: Any) -> Any:
        inner = self.conv(f"{name}.in", self.relu(values))
        return values + self.conv(f"{name}.out", self.relu(inner))

    def window(self, name: str, channels: int) -> int:
        return math.isqrt(len(self.weights[name]) // channels)


class NumpyLayers(ConvLayers):
    """On one (H, W, channels) image."""

    def conv(self, name: str, values: Array, stride: int = 1) -> Array:
        matrix, side = self.weights[name], self.window(name, values.shape[2])
        if margin := (side - stride) // 2:
            padded = np.zeros(np.add(values.shape, (2 * margin, 2 * margin, 0)), values.dtype)
            padded[margin:-margin, margin:-margin] = values
            values = padded
        windows = sliding_window_view(values, (side, side, values.shape[2]))[::stride, ::stride]
        rows, columns = windows.shape[:2]
        result = np.empty((rows, columns, matrix.shape[1]), np.float32)
        step = max(1, _BLOCK_VALUES // (columns * len(matrix)))
        for top in range(0, rows, step):
            block = result[top : top + step].reshape(-1, matrix.shape[1])
            np.matmul(windows[top : top + step].reshape(-1, len(matrix)), matrix, out=block)
        result += np.tile(self.weights[f"{name}.bias"], (columns, 1))
        return result

    def relu(self, values: Array) -> Array:
        return np.maximum(values, 0)

    def doubled(self, values: Array) -> Array:
        return values.repeat(2, 1).repeat(2, 0)


class TorchLayers(ConvLayers):
    """On a batch of (N, channels, H, W)."""

    def conv(self, name: str, values: Any, stride: int = 1) -> Any:
        from torch.nn.functional import conv2d

        side = self.window(name, values.shape[1])
        matrix: Any = self.weights[name]
        kernel = matrix.reshape(side, side, values.shape[1], -1).permute(3, 2, 0, 1)
        return conv2d(values, kernel, self.weights[f"{name}.bias"], stride, (side - stride) // 2)

    def relu(self, values: Any) -> Any:
        return values.relu()

    def doubled(self, values: Any) -> Any:
        from torch.nn.functional import interpolate

        return interpolate(values, scale_factor=2)

    def resized(self, values: Any, like: Any) -> Any:
        from torch.nn.functional import interpolate

        return interpolate(values, like.shape[2:], mode="bilinear").to(values.dtype)


def conv_shapes(name: str, side: int, inputs: int, outputs: int) -> dict[str, tuple[int, ...]]:
    return {name: (side * side * inputs, outputs), f"{name}.bias": (outputs,)}


def residual_shapes(name: str, width: int) -> dict[str, tuple[int, ...]]:
    return conv_shapes(f"{name}.in", 3, width, width) | conv_shapes(f"{name}.out", 3, width, width)


def colour_planes(photo: Image.Image) -> Array:
    """(H, W, 3), from about -2 to 2."""
    return np.asarray(photo, np.float32) * np.float32(1 / 64) - 2
