"""YOLO's polygons: a line for each object, with its class and then x, y as shares of the photo."""

from functools import partial
from pathlib import Path

import numpy as np

from bownership.errors import InputError
from bownership.geometry.sizes import Size
from bownership.masks import shapes
from bownership.masks.format import Entry, MaskFile, MaskFormat, Objects


def _read(path: Path, listing: Path, size: Size | None) -> Objects:
    """Objects are numbered from 1, and named from a `classes.txt` beside the file."""
    if size is None:
        raise InputError("YOLO polygons hold no image size, so they need their photo")
    classes = dict(enumerate(_lines(listing) if listing.is_file() else []))
    names, outlines = {}, {}
    for number, line in enumerate(_lines(path), 1):
        kind, *values = map(float, line.split())
        if len(values) < 6:
            raise InputError(f"object {number} is a box or is cut off, and borders need polygons")
        points = np.reshape(values[: len(values) // 2 * 2], (-1, 2))  # a last odd value is a score
        if not (np.abs(points - 0.5) < 1).all():
            raise InputError(f"object {number} has coordinates outside 0 to 1")
        names[number], outlines[number] = (
            classes.get(int(kind), f"class-{int(kind)}"),
            points * size,
        )
    return Objects((shapes.polygon(n, xy, size) for n, xy in outlines.items()), size, names)


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def _open(file: MaskFile) -> Entry:
    listing = file.path.with_name("classes.txt")
    read = partial(_read, file.path, listing, file.photo_size)
    return Entry(read, other_files=(listing,) * listing.is_file())


YOLO = MaskFormat(
    "YOLO", (".txt",), _open, beside_photo={".txt": rb"^\W*\d+(?:[ \t]+[01](?:\.\d+)?){6}"}
)
