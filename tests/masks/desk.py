"""A desk with a coin, a book, a plate and an apple, each partly over the one before."""

import json

import numpy as np
from PIL import Image, ImageDraw

import bownership
from tests.masks.encodings import compressed

SIZE = (320, 240)


def ellipse(x, y, across, down):
    turn = np.linspace(0, 2 * np.pi, 28, endpoint=False)
    return np.column_stack([x + across * np.cos(turn), y + down * np.sin(turn)]).round(1).tolist()


OUTLINES = {
    "coin": ellipse(205, 75, 24, 24),
    "book": [[30, 40], [170, 30], [180, 160], [40, 175]],
    "plate": ellipse(185, 135, 75, 60),
    "apple": ellipse(245, 170, 40, 42),
}
COIN, BOOK, PLATE, APPLE = 1, 2, 3, 4
COLOURS = np.array([[205, 200, 190], [20, 140, 140], [40, 70, 150], [235, 230, 120], [190, 40, 40]])


def whole(name):
    image = Image.new("1", SIZE)
    ImageDraw.Draw(image).polygon(np.ravel(OUTLINES[name]).tolist(), 1)
    return np.array(image)


STACK = np.array([whole(name) for name in OUTLINES])
IDS = (STACK * np.arange(1, 5)[:, None, None]).max(axis=0).astype(np.uint8)
PHOTO = (COLOURS[IDS] + np.random.default_rng(0).integers(-6, 7, (*IDS.shape, 3))).astype(np.uint8)


def is_desk(mask, ids=(0, 1, 2, 3, 4)):
    """Whether each of these ids is on the right thing, but for a polygon's rounding."""
    found, right = np.asarray(mask), np.array(ids)[IDS]
    shares = [np.mean(found[region == IDS] == ids[region]) for region in range(5)]
    return set(found.flat) == set(ids) and min(shares) > 0.85 and np.mean(found == right) > 0.98


def flat(name):
    return np.ravel(OUTLINES[name]).tolist()


def coco(name="desk.jpg", coded=False):
    return {
        "images": [{"id": 1, "file_name": name, "width": SIZE[0], "height": SIZE[1]}],
        "categories": [{"id": n, "name": name} for n, name in enumerate(OUTLINES, 1)],
        "annotations": [
            {
                "id": n,
                "image_id": 1,
                "category_id": n,
                "segmentation": compressed(whole(name)) if coded else [flat(name)],
            }
            for n, name in enumerate(OUTLINES, 1)
        ],
    }


def labelme(names=OUTLINES):
    shapes = [{"label": name, "points": OUTLINES[name]} for name in names]
    return {"shapes": shapes, "imageWidth": SIZE[0], "imageHeight": SIZE[1]}


def yolo(end=lambda number: ""):
    rows = (np.divide(points, SIZE).round(5).ravel() for points in OUTLINES.values())
    return "".join(f"{n} {' '.join(map(str, row))}{end(n + 1)}\n" for n, row in enumerate(rows))


def put(path, content=PHOTO, **options):
    """Write a picture, a text or JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, np.ndarray):
        Image.fromarray(content).save(path, **options)
    else:
        path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def labelled(folder, content, name="mask.json", photo="desk.jpg", **options):
    return bownership.label(put(folder / photo), put(folder / name, content), **options)
