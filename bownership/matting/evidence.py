"""What the mask and the photo say about each pixel of a band's tiles."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bownership.arrays import Array
from bownership.geometry.regions import resized
from bownership.matting.band import Band
from bownership.matting.packed import unpacked

type Rows = slice | Array  # of a band

FEATURES = 12
_MASK_BLURS = (0.5, 0.9, 1.6)  # the first in the mask's pixels, and the others in slacks
_MASK_REACH = 4  # slacks
_SAMPLES, _SAMPLE_SPACING = 13, 0.8  # across a tile's window of colours, and slacks between them
_MIXED_WEIGHT = 0.01  # of a sample so near to a border that it may be of the other side
_NOISE = 4.0  # grey levels squared


@dataclass(frozen=True)
class Colours:
    """Of the front and the back near each of N tiles."""

    weight: Array  # (N, 2) of their samples
    mean: Array  # (N, 2, 3)
    covariance: Array  # (N, 2, 3, 3)


class BlurredMask:
    def __init__(self, band: Band, shape: tuple[int, ...]) -> None:
        self._band, tile, slack = band, band.tile, band.slack / band.step
        reach = math.ceil(_MASK_REACH * slack)
        cells = math.ceil(tile / band.step) + 1 + 2 * reach
        padded = np.pad(band.layers, (reach, cells), "edge")
        self._windows = sliding_window_view(padded, (cells, cells))
        sigmas = np.multiply(_MASK_BLURS, [1, slack, slack])
        self._starts, self._blurs = [], []
        for pixels, coarse in zip(shape, band.layers.shape, strict=True):
            at = (np.arange(-(-pixels // tile) * tile).reshape(-1, tile) + 0.5) * coarse / pixels
            self._starts.append(at[:, 0].astype(int))
            apart = (at - self._starts[-1][:, None])[..., None] - (np.arange(cells) + 0.5 - reach)
            self._blurs.append(np.stack([_gaussian(apart, each) for each in sigmas], axis=1))

    def at(self, rows: Rows) -> tuple[Array, Array]:
        """(N, blurs, T, T) each: the pair's share, and the side, from -1 at the back to 1."""
        down, across = self._band.corners[rows].T // self._band.tile
        cells = self._windows[self._starts[0][down], self._starts[1][across]]
        left, right = self._blurs[0][down], self._blurs[1][across].swapaxes(2, 3)
        front, back = (
            left @ (cells == layer[:, None, None])[:, None].astype(np.float32) @ right
            for layer in self._band.pairs[rows].T.astype(cells.dtype)
        )
        share = front + back
        return share, (front - back) / (share + 1e-4)


class ColourSamples:
    def __init__(self, band: Band, photo: Array) -> None:
        lattice = np.ceil(np.divide(photo.shape, _SAMPLE_SPACING * max(band.slack, 2))).astype(int)
        self._band, self._per_pixel = band, lattice / photo.shape
        layers = resized(band.layers, *lattice)
        around, is_pure = np.pad(layers, 1, "edge"), np.ones(layers.shape, bool)
        for down, across in np.ndindex(3, 3):
            is_pure &= around[down:, across:][: len(layers), : layers.shape[1]] == layers
        weights = np.where(is_pure, np.float32(1), np.float32(_MIXED_WEIGHT))
        self._colours, self._layers, self._weights = (
            sliding_window_view(np.pad(each, _SAMPLES // 2), (_SAMPLES, _SAMPLES))
            for each in (resized(photo, *lattice), layers, weights)
        )
        nearby = _gaussian(np.arange(_SAMPLES) - _SAMPLES // 2, _SAMPLES / 4)
        self._nearby = np.outer(nearby, nearby) / nearby.max() ** 2

    def at(self, rows: Rows) -> Colours:
        centres = (self._band.corners[rows] + self._band.tile / 2) * self._per_pixel
        at = tuple(np.minimum(centres, np.subtract(self._layers.shape[:2], 1)).astype(int).T)
        pairs = self._band.pairs[rows].astype(self._layers.dtype)
        is_side = self._layers[at][:, None] == pairs[..., None, None]
        weights = is_side * (self._weights[at] * self._nearby)[:, None]
        weights = weights.reshape(len(pairs), 2, 1, -1)
        total = weights.sum(axis=3, keepdims=True) + 1e-9
        samples = _planes(self._colours[at])[:, None] - 128  # sums of squares stay small
        weighted = samples * (weights / total)
        mean = weighted.sum(axis=3)
        covariance = weighted @ samples.swapaxes(2, 3) - mean[..., None] * mean[..., None, :]
        return Colours(total[..., 0, 0], mean + 128, covariance)


class Evidence:
    """Holds what all tiles share. `photo` is (H, W) packed RGBA."""

    def __init__(self, band: Band, photo: Array) -> None:
        self.mask, self.samples = BlurredMask(band, photo.shape), ColourSamples(band, photo)
        self._band, self._margin = band, math.ceil(max(2, 0.4 * band.slack))
        self._photo, self._around = photo, np.arange(-self._margin, band.tile + self._margin)
        apart = np.arange(band.tile)[:, None] - self._around
        self._blurs = [_gaussian(apart, each) for each in (0.8, max(1.3, 0.3 * band.slack))]

    def features(self, rows: Rows, sides: Array, colours: Colours) -> Array:
        """(FEATURES, N, T, T). `sides` is from `mask`, and `colours` from `samples`."""
        band, (near, wide), inner = self._band, self._blurs, slice(self._margin, -self._margin)
        height, width = self._photo.shape
        y, x = band.corners[rows].T[..., None] + self._around
        y, x = y.clip(0, height - 1), x.clip(0, width - 1)
        pixels = self._photo.take(y[:, :, None] * width + x[:, None])
        along, odds, trust = _compare(_planes(pixels), colours)
        along, odds = along.reshape(pixels.shape), odds.reshape(pixels.shape)
        found = np.empty((FEATURES, len(pixels), band.tile, band.tile), np.float32)
        found[:3] = sides.swapaxes(0, 1)
        found[3] = along[:, inner, inner]
        found[4], found[5] = _blur(along, near), _blur(along, wide)
        found[6], found[7] = _blur(odds, near), _blur(odds, wide)
        found[8] = trust[:, None, None]
        found[9] = (np.log(colours.weight.min(axis=1) + 0.01) / 3)[:, None, None]
        found[10], found[11] = math.log(band.step) / 2, math.log(band.slack / band.step)
        return found


def _compare(pixels: Array, colours: Colours) -> tuple[Array, Array, Array]:
    """Two (N, P) measures of being the front's colour, and (N,) how far the colours differ.

    The first is Fisher's discriminant, which runs evenly through mixtures. The second uses each
    side's own covariance, which tells smooth sky from busy leaves.
    """
    apart, is_known = colours.mean[:, 0] - colours.mean[:, 1], colours.weight.min(axis=1) > 1e-4
    floor = _NOISE + 0.002 * np.vecdot(apart, apart)  # a few samples understate the spread
    covariance = colours.covariance + floor[:, None, None, None] * np.eye(3, dtype=np.float32)
    axis = np.linalg.solve(covariance.sum(axis=1), apart[..., None])[..., 0]
    separation = np.vecdot(axis, apart)
    axis *= 2 / (separation[:, None] + 1e-3)
    trust = separation / (separation + 4) * is_known
    pixels -= colours.mean.mean(axis=1)[..., None]
    along = np.clip(axis[:, None] @ pixels, -1.5, 1.5)[:, 0] * trust[:, None]
    whiten = np.linalg.inv(np.linalg.cholesky(covariance))
    white = whiten.reshape(-1, 6, 3) @ pixels
    white += (whiten @ np.stack([-apart, apart], axis=1)[..., None] / 2).reshape(-1, 6, 1)
    far = np.square(white, out=white).reshape(len(white), 2, 3, -1).sum(axis=2) + 3
    return along, np.log(far[:, 1] / far[:, 0]) * (is_known[:, None] / np.float32(3)), trust


def _planes(tiles: Array) -> Array:
    """(N, 3, P) from N tiles of packed pixels."""
    channels = unpacked(tiles.reshape(len(tiles), -1))[..., :3]
    return np.ascontiguousarray(channels.swapaxes(1, 2), np.float32)


def _gaussian(apart: Array, sigma: float) -> Array:
    weights = np.exp(-0.5 * np.minimum((apart / sigma) ** 2, 30))  # denormal products are slow
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)


def _blur(tiles: Array, blur: Array) -> Array:
    across = tiles.reshape(-1, tiles.shape[2]) @ blur.T
    return np.asarray(blur @ across.reshape(len(tiles), -1, len(blur)))
