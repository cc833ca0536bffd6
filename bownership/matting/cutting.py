"""Cuts a photo into layers that flatten to it exactly."""

from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array, offsets_of
from bownership.geometry.regions import find_regions
from bownership.matting.filling import Filler
from bownership.matting.packed import pack, unpacked
from bownership.matting.soft_edges import find_matte
from bownership.matting.unmixing import unmixed


@dataclass(frozen=True)
class Layer:
    pixels: Array  # (h, w, 4) RGBA, not premultiplied. A clear pixel is all 0
    left: int = 0
    top: int = 0


class Cutter:
    """Makes each layer when it is asked for, so that they need not all be in memory."""

    def __init__(self, photo: Array, layers: Array, fill: bool, unmix: bool) -> None:
        """`photo` is packed. `layers` numbers them from the front, at any resolution."""
        self._photo = photo
        self._matte = matte = find_matte(self._photo, layers)
        front = back = unpacked(self._photo.ravel()[matte.soft])[:, :3]
        if unmix:
            front, back = unmixed(front, matte.alpha, matte.colours)
        self._front, self._back = pack(front, matte.alpha), pack(back, 255)
        self._behind = matte.opaque.ravel()[matte.soft]
        self._filler = Filler(self._photo, matte.opaque) if fill else None
        regions = find_regions(matte.opaque)
        self._boxes = dict(zip(regions.ids.tolist(), regions.boxes.T, strict=True))
        self._over, self._under = _Groups(matte.front), _Groups(self._behind)

    def cut(self, layer: int) -> Layer:
        height, width = self._photo.shape
        over, under = self._over.of(layer), self._under.of(layer)
        y, x = np.divmod(self._matte.soft[over], width)
        left, top, right, bottom = self._boxes.get(layer, (width, height, 0, 0))
        margin = self._filler.margin if self._filler and layer else 0
        left = max(0, int(x.min(initial=left)) - margin)
        top = max(0, int(y.min(initial=top)) - margin)
        right = min(width, int(x.max(initial=right - 1)) + 1 + margin)
        bottom = min(height, int(y.max(initial=bottom - 1)) + 1 + margin)
        if right <= left or bottom <= top:
            return Layer(np.zeros((1, 1, 4), np.uint8))
        window = slice(top, bottom), slice(left, right)
        pixels = np.zeros((bottom - top, right - left), np.uint32)
        np.copyto(pixels, self._photo[window], where=self._matte.opaque[window] == layer)
        pixels[y - top, x - left] = self._front[over]
        y, x = np.divmod(self._matte.soft[under], width)
        pixels[y - top, x - left] = self._back[under]
        if self._filler:
            self._filler.fill(layer, window, pixels)
        return Layer(unpacked(pixels), left, top)


class _Groups:
    def __init__(self, values: Array) -> None:
        self._order = np.argsort(values, kind="stable")
        self._offsets = offsets_of(np.bincount(values))

    def of(self, value: int) -> Array:
        """The places that have it."""
        start, stop = self._offsets.take([value, value + 1], mode="clip")
        return self._order[start:stop]
