"""The photos, masks and folders that are timed."""

from pathlib import Path

import numpy as np
from PIL import Image

# A photo of 12.5 MP, and its 35 polygons.
STREET = ("cvat/urban/nick-nice-I1GC6vQQ_S8-unsplash.jpg", "cvat/urban/annotations.xml")


def berkeley(data, count=None):
    masks = sorted((data / "berkeley/test/masks").iterdir())[:count]
    return [(data / "berkeley/test/images" / f"{mask.stem}.jpg", mask) for mask in masks]


def arrays(files):
    return [[np.asarray(Image.open(path)) for path in pair] for pair in files]


def mosaic(regions, megapixels):
    """A photo and a mask of wavy tiles."""
    height = round((megapixels * 1e6 * 3 / 4) ** 0.5)
    y, x = np.ogrid[:height, : height * 4 // 3]
    side = (megapixels * 1e6 / regions) ** 0.5
    row, column = y / side + 0.2 * np.sin(x / side * 2.3), x / side + 0.2 * np.sin(y / side * 1.7)
    mask = ((row + 1).astype(np.int32) * 1000 + (column + 1).astype(np.int32) + 1000).astype(
        np.int32
    )
    return np.random.default_rng(0).integers(0, 256, (mask.max() + 1, 3), np.uint8)[mask], mask


def enlarged(data, size):
    """A Berkeley photo and mask at that size, with grain so that the JPEG is not trivial."""
    [(photo, mask)] = berkeley(data, 1)
    large = np.asarray(Image.open(photo).resize(size), np.int16)
    large = large + np.random.default_rng(0).integers(-4, 5, large.shape, np.int16)
    Image.fromarray(large.clip(0, 255).astype(np.uint8)).save("large.jpg", quality=92)
    Image.open(mask).resize(size, Image.Resampling.NEAREST).save("large.png")


def linked_folder(data, count):
    folder, files = Path(f"folder{count}"), berkeley(data)
    for number in range(count):
        for part, path in zip(("images", "masks"), files[number % len(files)], strict=True):
            (folder / part).mkdir(parents=True, exist_ok=True)
            (folder / part / f"{number}{path.suffix}").symlink_to(path)
    return folder
