import json
import shutil
import sys
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from skimage.segmentation import find_boundaries

import bownership

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "annotations"
PHOTO, MASK = SAMPLES / "images" / "coffee.jpg", SAMPLES / "masks" / "coffee.png"
COMMAND = [sys.executable, "-m", "bownership"]


def pixels(path):
    with Image.open(path) as image:
        return np.array(image)


def drawn(text):
    """A mask from rows of digits."""
    return np.array([[int(digit) for digit in row] for row in text.split()])


def noise_mask(seed):
    """A small mask full of holes, single pixels and crossings. Its ids start at 1."""
    rng = np.random.default_rng(seed)
    cells = rng.integers(1, rng.integers(2, 7), rng.integers(1, 12, 2))
    return cells.repeat(rng.integers(1, 3), 0).repeat(rng.integers(1, 3), 1)


def layered_scene(seed, size=(240, 180), shapes=5):
    """A photo and mask of ellipses. A higher id is in front."""
    rng = np.random.default_rng(seed)
    mask = Image.new("L", size, 1)
    for region in range(2, shapes + 2):
        centre, radii = rng.uniform(0.2, 0.8, 2) * size, rng.uniform(0.12, 0.25, 2) * size
        ImageDraw.Draw(mask).ellipse([*(centre - radii), *(centre + radii)], region)
    colours = rng.integers(0, 256, (shapes + 2, 3), np.uint8)
    return colours[np.array(mask)], np.array(mask)


def owners(result, rename=lambda region: region):
    """Each border's course, with its owner and the region behind."""
    return {
        border.points.tobytes(): (rename(border.owner), rename(border.behind))
        for border in result.borders
    }


def claims(result):
    return {(border.owner, border.behind) for border in result.borders}


def peak_memory(work):
    """What it returns, and the most bytes that Python and NumPy held for it."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def accepted(result):
    """As if a person had accepted every border."""
    return replace(result, borders=[replace(b, status="accepted") for b in result.borders])


def with_band(mask, void):
    """With a band of two pixels over every border."""
    return np.where(find_boundaries(mask), void, mask).astype(mask.dtype)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def typed(path, *borders):
    rows = [{"regions": [a, b], "owner": a, "points": points} for a, b, points in borders]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"version": 1, "borders": rows}))


def boxes(*rows, ground=0, size=(100, 100)):
    """A mask of (id, left, top, right, bottom), each drawn over the one before."""
    mask = np.full(size[::-1], ground)
    for region, left, top, right, bottom in rows:
        mask[top:bottom, left:right] = region
    return mask


def decided(mask, fronts, photo=None):
    """A result in which each (front, back) has the given probability."""
    result = bownership.label(photo, mask, repair=False)

    def owned(border):
        claim = border.regions if border.regions in fronts else border.regions[::-1]
        return replace(border, owner=claim[0], probability=fronts.get(claim, 0.9), occlusion=0.9)

    return replace(result, borders=list(map(owned, result.borders)))


def every(step, folder, to):
    """A data folder with some of another's images, to keep a test short."""
    for mask in sorted((folder / "masks").iterdir())[::step]:
        for path in (
            mask,
            folder / f"images/{mask.stem}.jpg",
            *folder.glob(f"truth/{mask.stem}-*"),
        ):
            (to / path.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, to / path.parent.name / path.name)
    shutil.copyfile(folder / "scenes.csv", to / "scenes.csv")
    return to
