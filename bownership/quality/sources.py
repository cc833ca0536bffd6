"""Measures one picture as each of several sources reproduced it."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES, read_photo
from bownership.files.paths import name_key, visible_entries
from bownership.geometry.sizes import same_aspect
from bownership.histograms import histogram, local_patterns
from bownership.quality import blockwise
from bownership.quality.som import som_cells

FEATURES = ("RGB histogram", "RGB values", "LBP", "Blockwise")
PLANES = ("R against G", "Ohta I1 against I2", "Y against Cb")
WINDOW, WINDOWS, MAP_SIDE = 32, 15, 7
_COLOUR_MAP_SIDE, _DOMINANT_COLOURS, _PLANE_BINS = 4, 2, 64
_MOST_COLOUR_SAMPLES = 60_000


@dataclass(frozen=True)
class ImageFacts:
    source: int
    thumbnail: Image.Image
    means: Array  # (6,) R, G, B, H, S, V from 0 to 255, but H in degrees, and NaN for greys
    deviations: Array  # (6,)
    planes: Array  # (3, bins, bins) shares of the pixels
    dominant: Array  # (2, 3) RGB


@dataclass(frozen=True)
class PictureFacts:
    name: str
    images: list[ImageFacts]
    window_source: Array  # (N,) empty unless two sources have the picture
    cells: dict[str, Array]  # by feature, (N,) where each window fell on the map


def list_pictures(folder: Path) -> tuple[list[str], dict[str, dict[int, Path]]]:
    """The sources' names, and each picture's file in each source that has it."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    sources: list[str] = []
    pictures: dict[str, dict[int, Path]] = defaultdict(dict)
    for source in visible_entries(folder):
        files = [path for path in visible_entries(source) if path.suffix.lower() in IMAGE_SUFFIXES]
        for path in files:
            if pictures[name_key(path.stem)].setdefault(len(sources), path) != path:
                raise InputError(f"{path}: its folder has two pictures with this name")
        sources += [source.name] * bool(files)
    if len(sources) < 2:
        raise InputError(f"{folder}: needs two or more subfolders of images, one for each source")
    return sources, dict(sorted(pictures.items()))


def compare_sources(task: tuple[str, dict[int, Path]]) -> PictureFacts:
    name, files = task
    photos = {source: read_photo(path).image for source, path in files.items()}
    images = [_measure_image(source, photo) for source, photo in photos.items()]
    size = min((photo.size for photo in photos.values()), key=np.prod)
    if len(photos) < 2 or min(size) < WINDOW:
        return PictureFacts(name, images, np.zeros(0, int), {})
    for source, photo in photos.items():
        if not same_aspect(size[::-1], photo.size):
            raise InputError(f"{files[source]}: has another shape than the same picture elsewhere")
    windows = np.array([_cut_windows(photo.resize(size)) for photo in photos.values()])
    # Chosen once, from all sources together, so that every source shows the same places.
    brightest = np.argsort(-windows.sum(axis=(0, 2, 3, 4), dtype=np.int64), kind="stable")[:WINDOWS]
    chosen = windows[:, brightest].reshape(-1, WINDOW, WINDOW, 3)
    vectors = [np.array(column) for column in zip(*map(_window_features, chosen), strict=True)]
    vectors[-1] /= vectors[-1].std(axis=0) + 1e-9  # its three parts have different units
    cells = {feature: som_cells(v, MAP_SIDE) for feature, v in zip(FEATURES, vectors, strict=True)}
    return PictureFacts(name, images, np.repeat(list(photos), len(brightest)), cells)


def _cut_windows(photo: Image.Image) -> Array:
    rows, columns = photo.height // WINDOW, photo.width // WINDOW
    pixels = np.asarray(photo)[: rows * WINDOW, : columns * WINDOW]
    return (
        pixels.reshape(rows, WINDOW, columns, WINDOW, 3)
        .swapaxes(1, 2)
        .reshape(-1, WINDOW, WINDOW, 3)
    )


def _window_features(window: Array) -> list[Array]:
    image = Image.fromarray(window)
    contrast, edges, distinct = blockwise.components(window)
    # Running totals, so that a small shift in colour is a small distance and a large one large.
    return [
        np.concatenate([histogram(band, 256).cumsum()[3::4] for band in np.moveaxis(window, 2, 0)]),
        np.asarray(image.reduce(4)).ravel(),
        histogram(local_patterns(np.asarray(image.convert("L"))), 256),
        np.array([contrast.mean(), np.abs(edges).mean(), distinct.mean()]),
    ]


def _hue(hsv: Image.Image) -> tuple[float, float]:
    """Its circular mean and deviation. A pixel counts by its chroma, since grey has no hue."""
    hue, saturation, value = (np.asarray(band).ravel() for band in hsv.split())
    weights = np.bincount(hue, saturation * (value / np.float32(255)), 256)
    if not weights.any():
        return np.nan, np.nan
    mean = weights @ np.exp(2j * np.pi * np.arange(256) / 255) / weights.sum()
    deviation = np.sqrt(2 * (1 - min(1, abs(mean))))
    return round(float(np.angle(mean, deg=True))) % 360, float(np.degrees(deviation))


def _measure_image(source: int, photo: Image.Image) -> ImageFacts:
    hsv = photo.convert("HSV")
    counts = np.array([photo.histogram(), hsv.histogram()]).reshape(6, 256)
    shares, levels = counts / counts.sum(axis=1, keepdims=True), np.arange(256)
    means = shares @ levels
    deviations = np.sqrt(np.vecdot(shares, (levels - means[:, None]) ** 2))
    means[3], deviations[3] = _hue(hsv)
    ohta = photo.convert("RGB", (1 / 3, 1 / 3, 1 / 3, 0, 0.5, 0, -0.5, 127.5, 0, 0, 0, 0))
    planes = []
    for space in (photo, ohta, photo.convert("YCbCr")):
        across, up = (np.asarray(band) // (256 // _PLANE_BINS) for band in space.split()[:2])
        planes.append(histogram(up.astype(np.uint16) * _PLANE_BINS + across, _PLANE_BINS**2))
    blocks = np.asarray(photo.reduce(4)).reshape(-1, 3)
    blocks = blocks[:: 1 + len(blocks) // _MOST_COLOUR_SAMPLES]
    cells = som_cells(blocks, _COLOUR_MAP_SIDE)
    hits = np.bincount(cells)
    busiest = np.argsort(-hits, kind="stable")[: min(_DOMINANT_COLOURS, np.count_nonzero(hits))]
    dominant = (
        np.array([blocks[cells == cell].mean(axis=0) for cell in busiest]).round().astype(int)
    )
    thumbnail = photo.copy()
    thumbnail.thumbnail((128, 96))
    return ImageFacts(
        source, thumbnail, means, deviations, np.reshape(planes, (3, _PLANE_BINS, -1)), dominant
    )
