"""Risojević and Babić's description of a region: dominant colours, Gabor texture and outline."""

from functools import lru_cache

import numpy as np
from PIL import Image

from bownership.arrays import Array, group_means
from bownership.geometry.borders import trace_borders
from bownership.geometry.outlines import find_outlines
from bownership.geometry.regions import find_regions
from bownership.search.method import shrink

MOST_REGIONS = 16
COLOURS, SCALES, ORIENTATIONS, OUTLINE_POINTS = 4, 4, 6, 64
# Columns of the description.
WEIGHT, SHARES, LAB, GABOR, FOURIER = 0, slice(1, 5), slice(5, 17), slice(17, 65), slice(65, 127)
WIDTH = FOURIER.stop
_PIXELS = 128 * 96
_KMEANS_ROUNDS = 4


def region_labels(photo: Image.Image, mask: Array | None) -> tuple[Image.Image, Array]:
    """A small copy of the photo, and its regions from 0: the mask's, or else Felzenszwalb's."""
    from skimage.segmentation import felzenszwalb

    small = shrink(photo, _PIXELS)
    if mask is None:
        return small, felzenszwalb(np.asarray(small), scale=120, sigma=0.6, min_size=120)
    labels = find_regions(mask).on_grid(small.height, small.width)
    return small, np.unique(labels, return_inverse=True)[1]


def describe_regions(photo: Image.Image, labels: Array) -> Array:
    """(MOST_REGIONS, WIDTH) for the largest regions. Spare rows have no weight."""
    from skimage.color import rgb2lab

    lab = rgb2lab(np.asarray(photo, np.float32) / 255)
    region, count = labels.ravel(), int(labels.max()) + 1
    areas = np.bincount(region)
    largest = np.argsort(-areas, kind="stable")[:MOST_REGIONS]
    parts = [
        np.sqrt(areas) / np.sqrt(areas[largest]).sum(),
        *_dominant_colours(lab, region, count),
        _gabor(lab[..., 0], region, count),
    ]
    found = np.zeros((MOST_REGIONS, WIDTH), np.float32)
    found[: len(largest)] = np.column_stack([*parts, fourier_descriptors(labels)])[largest]
    return found


def _dominant_colours(lab: Array, region: Array, count: int) -> tuple[Array, Array]:
    """k-means in every region at once, starting from its quartiles of lightness."""
    pixels, areas = lab.reshape(-1, 3), np.bincount(region)
    rank = np.argsort(np.lexsort((pixels[:, 0], region))) - (np.cumsum(areas) - areas)[region]
    cluster = rank * COLOURS // areas[region]
    for _ in range(_KMEANS_ROUNDS):
        group = region * COLOURS + cluster
        centres = np.column_stack(
            [group_means(group, channel, count * COLOURS) for channel in pixels.T]
        )
        apart = centres.reshape(count, COLOURS, 3).astype(np.float32)[region] - pixels[:, None]
        cluster = np.einsum("pkc,pkc->pk", apart, apart).argmin(axis=1)
    shares = np.bincount(group, minlength=count * COLOURS).reshape(count, -1) / areas[:, None]
    return shares, centres.reshape(count, -1)


def _gabor(lightness: Array, region: Array, count: int) -> Array:
    """The mean and deviation of each filter's size, turned so that the strongest angle is first."""
    from scipy import fft

    sizes = np.abs(fft.ifft2(fft.fft2(lightness) * _gabor_bank(*lightness.shape))).reshape(
        -1, len(region)
    )
    mean, square = (
        np.array([group_means(region, row, count) for row in v]) for v in (sizes, sizes**2)
    )
    both = np.array([mean, np.sqrt(np.maximum(square - mean**2, 0))]).reshape(
        2, SCALES, ORIENTATIONS, count
    )
    turned = (np.arange(ORIENTATIONS)[:, None] + both[0].sum(axis=0).argmax(axis=0)) % ORIENTATIONS
    return np.asarray(np.take_along_axis(both, turned[None, None], axis=2).reshape(-1, count).T)


@lru_cache(8)
def _gabor_bank(rows: int, columns: int) -> Array:
    frequency = np.fft.fftfreq(columns) + 1j * np.fft.fftfreq(rows)[:, None]
    angles = np.exp(1j * np.pi * np.arange(ORIENTATIONS) / ORIENTATIONS)
    centres = (0.35 / 2.0 ** np.arange(SCALES)[:, None] * angles).reshape(-1, 1, 1)
    bank = np.exp(-0.5 * (np.abs(frequency - centres) / (0.27 * np.abs(centres))) ** 2)
    return np.asarray(bank * (frequency != 0), np.float32)


def fourier_descriptors(labels: Array) -> Array:
    """(R, 62) harmonics of each region's longest outline, relative to the first harmonic."""
    borders = trace_borders(np.pad(labels, 1, constant_values=-1))  # so that every outline closes
    outlines, ids = find_outlines(borders), borders.side_ids.ravel()
    order = np.lexsort((-outlines.length, ids))
    sides = order[np.diff(ids[order], prepend=-2) > 0][1:, None]
    steps = np.arange(OUTLINE_POINTS) / OUTLINE_POINTS * outlines.length[sides]
    sizes = np.abs(np.fft.fft(outlines.walk(sides, steps).conj()))
    return np.asarray(sizes[:, 2:] / np.maximum(sizes[:, 1:], 1e-9).max(axis=1, keepdims=True))
