"""Guesses what each layer has just behind those in front of it."""

import numpy as np
import scipy  # loads its parts when they are first used
from PIL import Image

from bownership.arrays import Array
from bownership.geometry.regions import resized
from bownership.geometry.sizes import AREA_IN_UNITS, size_with_area
from bownership.matting.packed import as_image, pack

FILL_UNITS = 12
_SPREADS = (1, 3, FILL_UNITS / 2)  # the wider takes over where the narrower reaches nothing

Window = tuple[slice, slice]


class Filler:
    """It works on a grid of about one cell to the unit, since the guess is smooth."""

    def __init__(self, photo: Array, opaque: Array) -> None:
        height, width = photo.shape
        size = size_with_area((width, height), min(AREA_IN_UNITS, photo.size))
        whole = as_image(photo)
        self._colours = np.asarray(whole.resize(size, Image.Resampling.BOX), np.float32)
        self._opaque, self._layers = opaque, resized(opaque, *size[::-1])
        self._scale = np.divide(self._layers.shape, opaque.shape)
        self._reach = max(2, FILL_UNITS * (self._layers.size / AREA_IN_UNITS) ** 0.5)
        self.margin = int((self._reach + 2) / self._scale.min())  # pixels that a layer may grow by

    def fill(self, layer: int, window: Window, pixels: Array) -> None:
        """Add to a layer's packed `pixels`, only where an opaque layer hides them."""
        corners = np.array([(each.start, each.stop) for each in window]).T * self._scale
        low, high = corners[0].astype(int), np.ceil(corners[1] - 1e-6).astype(int)
        cells = tuple(map(slice, low, high, strict=True))
        layers = self._layers[cells]
        own = layers == layer
        if not own.any() or not (layers < layer).any():
            return
        # Where several layers pass behind one, each goes on as far as it is the nearest.
        distance, nearest = scipy.ndimage.distance_transform_edt(
            layers < layer, return_indices=True
        )
        reached = own[tuple(nearest)] & (distance <= self._reach)
        cover = scipy.ndimage.gaussian_filter(reached * np.float32(255), 0.7)
        small = pack(_spread(self._colours[cells], own), cover)
        box = np.clip((corners - low)[:, ::-1], 0, own.shape[::-1]).ravel().tolist()
        large = np.asarray(
            as_image(small).resize(pixels.shape[::-1], Image.Resampling.BILINEAR, box)
        )
        hidden = (self._opaque[window] < layer) & (large[..., 3] > 64)
        pixels[hidden] = large.view(np.uint32)[..., 0][hidden] | pack(np.zeros(3), 255)


def _spread(colours: Array, own: Array) -> Array:
    """A cell on the layer's rim counts for little, since it has some of the next layer's colour."""
    weights = np.where(
        scipy.ndimage.binary_erosion(own, np.ones((3, 3)), border_value=1), 1, 0.02 * own
    )
    known = np.dstack([colours[..., :3], own]) * weights[..., None].astype(np.float32)
    sums = np.sum(
        [scipy.ndimage.gaussian_filter(known, (s, s, 0)) / s**3 for s in _SPREADS], axis=0
    )
    return np.asarray(sums[..., :3] / (sums[..., 3:] + 1e-20) + 0.5).clip(0, 255)
