"""LabelMe's JSON."""

import base64
import io
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from bownership.errors import InputError
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.limits import MAX_PIXELS, check_limit
from bownership.masks import shapes
from bownership.masks.format import Entry, MaskFormat, Objects, Shape, stated_size

_PEN_RADIUS = 5  # LabelMe's own export gives lines and points this size
_HOLE, _IGNORED = "_background_", "__ignore__"


def _read_document(document: dict[str, Any]) -> Objects:
    """Shapes with the same label and group are one object. Objects are numbered from 1."""
    numbers: dict[object, int] = {}
    found, left_out = [], []
    for index, shape in enumerate(document["shapes"]):
        label, group = shape.get("label"), shape.get("group_id")
        if label == _IGNORED:
            left_out.append("ignored shapes")
            continue
        number = numbers.setdefault(index if group is None else (label, group), len(numbers) + 1)
        found.append(Shape(None if label == _HOLE else number, partial(_draw, shape), label))
    size = stated_size(document.get("imageWidth"), document.get("imageHeight"))
    return Objects("LabelMe shapes", found, size, left_out, is_painted=True)


def _draw(shape: dict[str, Any], size: Size) -> list[Cutout]:
    points = np.array(shape["points"], float).reshape(-1, 2)
    path = points @ [1, 1j]
    if not len(path):
        return []
    match shape.get("shape_type") or "polygon":
        case "polygon" | "oriented_rectangle" | "rotation":
            outlines = [points]
        case "rectangle":
            (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
            outlines = [np.array([[left, top], [right, top], [right, bottom], [left, bottom]])]
        case "circle":
            radius = abs(path[-1] - path[0])
            outlines = [shapes.ellipse_points(path[0], radius, radius)]
        case "point" | "points":
            outlines = [shapes.ellipse_points(point, _PEN_RADIUS, _PEN_RADIUS) for point in path]
        case "line" | "linestrip":
            aside = 1j * _PEN_RADIUS * np.exp(1j * np.angle(np.diff(path)))
            strips = np.array(
                [path[:-1] + aside, path[1:] + aside, path[1:] - aside, path[:-1] - aside]
            )
            outlines = [np.column_stack([strip.real, strip.imag]) for strip in strips.T]
        case "mask":
            image = Image.open(io.BytesIO(base64.b64decode(shape["mask"])))
            check_limit(image.width * image.height, MAX_PIXELS, "pixels")
            return [Cutout(np.asarray(image.convert("L")) > 0, *map(int, points[0]))]
        case unknown:
            raise InputError(f"has a shape of the unknown type {unknown!r}")
    return [cutout for outline in outlines for cutout in shapes.polygon(outline, size)]


LABELME = MaskFormat(
    "LabelMe",
    (".json",),
    lambda file: Entry(partial(_read_document, file.json)),
    lambda file: "shapes" in file.first_record,
    signs={".json": rb'"(shapes|imageData)"\s*:'},
)
