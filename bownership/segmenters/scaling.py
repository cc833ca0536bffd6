"""Takes labels from the standard size to the photo's, with outlines that follow its pixels."""

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.geometry.growth import erode
from bownership.geometry.pieces import without_specks
from bownership.geometry.regions import find_regions, resized
from bownership.segmenters.merging import THINNEST

_REACH = 3  # cells each way, whose colours show what the regions look like there
_COLOUR_SPREAD = 30.0  # in RGB levels
_STAY = 0.8  # cells; an outline moves much further than this only for a clear change of colour
_LEAST_LIKENESS = 0.03
_MIXED_TRUST = 0.15  # a cell on an outline may have the colour of the other side
_SPECK_UNITS = 100  # of area
_BLOCK = 4096  # pixels, to stay in the cache


def to_size(labels: Array, photo: Image.Image) -> Array:
    """An (H, W) mask of the photo, with its regions numbered from 1 in reading order."""
    labels = labels.astype(np.min_scalar_type(int(labels.max()) + 1))
    if photo.width * photo.height > labels.size:
        labels = _enlarged(labels, photo)
    regions = find_regions(resized(labels, photo.height, photo.width))
    regions = without_specks(regions, _SPECK_UNITS * regions.unit**2, THINNEST * regions.unit)
    return regions.paint(np.arange(1, len(regions) + 1, dtype=labels.dtype))


def _enlarged(labels: Array, photo: Image.Image) -> Array:
    """In steps of about two, so that only pixels beside an outline are ever in doubt."""
    if photo.width * photo.height > 8 * labels.size:
        coarse = photo.reduce(2)
        labels = _enlarged(labels, coarse)
    else:
        coarse = photo.resize(labels.shape[::-1], Image.Resampling.BOX)
    finer = resized(labels, photo.height, photo.width).copy()
    mixed = _on_outline(labels)
    pixels = np.flatnonzero(resized(mixed, *finer.shape))
    planes = np.asarray(coarse), np.asarray(photo)
    for block in np.array_split(pixels, 1 + len(pixels) // _BLOCK):
        finer.flat[block] = _choose(block, labels, mixed, *planes)
    return finer


def _on_outline(labels: Array) -> Array:
    """Cells that have another label among their eight neighbours."""
    padded = np.pad(labels, 1, "edge")
    corner = padded[:-1, :-1]
    alike = (corner == padded[1:, :-1]) & (corner == padded[:-1, 1:]) & (corner == padded[1:, 1:])
    return ~erode(alike, 2)


def _choose(pixels: Array, labels: Array, mixed: Array, coarse: Array, fine: Array) -> Array:
    """For each pixel, the label that is nearest, and whose cells look the most like it."""
    steps = np.arange(-_REACH, _REACH + 1)[:, None]
    indices, nearness = [], []
    for at, cells, size in zip(
        np.divmod(pixels, fine.shape[1]), labels.shape, fine.shape, strict=False
    ):
        place = (at + 0.5) * cells / size
        around = place.astype(np.intp) + steps
        indices.append(np.clip(around, 0, cells - 1))
        nearness.append(np.exp(-0.5 * ((around + 0.5 - place) / _STAY) ** 2, dtype=np.float32))
    window = (indices[0][:, None] * labels.shape[1] + indices[1]).reshape(len(steps) ** 2, -1)
    near = (nearness[0][:, None] * nearness[1]).reshape(window.shape)
    apart = coarse.reshape(-1, 3).take(window, axis=0) - fine.reshape(-1, 3)[pixels].astype("f4")
    alike = np.exp(np.einsum("...i,...i", apart, apart) * np.float32(-0.5 / _COLOUR_SPREAD**2))
    trust = 1 - np.float32(1 - _MIXED_TRUST) * mixed.take(window)
    found = labels.take(window)
    # A window seldom has more than three labels.
    candidates = np.array([found[len(found) // 2], found.min(axis=0), found.max(axis=0)])
    is_its = (found == candidates[:, None]).astype(np.float32)
    prior, likeness, total = (
        np.einsum("cwp,wp->cp", is_its, v) for v in (near, trust * alike, trust)
    )
    best = (prior * (likeness / total + _LEAST_LIKENESS)).argmax(axis=0)
    return np.asarray(candidates[best, np.arange(len(pixels))])
