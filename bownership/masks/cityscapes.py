"""Cityscapes' `_polygons.json`."""

from functools import partial
from typing import Any

from bownership.masks import shapes
from bownership.masks.format import Entry, MaskFormat, Objects, Shape, stated_size

_NOT_DRAWN = "license plate"  # Cityscapes leaves these out of its own label images


def _read(document: dict[str, Any]) -> Objects:
    """Objects are numbered from 1, and listed from the back."""
    found, left_out = [], []
    for number, each in enumerate(document["objects"], 1):
        if each.get("deleted") or each["label"] == _NOT_DRAWN:
            left_out.append("ignored shapes")
        else:
            draw = partial(shapes.polygon, each["polygon"])
            found.append(Shape(number, draw, each["label"], z=number))
    size = stated_size(document["imgWidth"], document.get("imgHeight"))
    return Objects("Cityscapes polygons", found, size, left_out)


CITYSCAPES = MaskFormat(
    "Cityscapes",
    (".json",),
    lambda file: Entry(partial(_read, file.json)),
    lambda file: {"imgWidth", "objects"} <= set(file.first_record),
    signs={".json": rb'"polygon"\s*:\s*\['},
)
