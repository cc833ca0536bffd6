"""LabelMe's JSON."""

import base64
import io
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from bownership.errors import InputError
from bownership.geometry.overlaps import Cutout
from bownership.geometry.sizes import Size
from bownership.limits import MAX_PIXELS, check_limit
from bownership.masks import shapes
from bownership.masks.format import Entry, MaskFormat, Objects, checked_size

_PEN_RADIUS = 5  # LabelMe's own export gives lines and points this size


def _read_document(document: dict[str, Any], photo_size: Size | None) -> Objects:
    """Shapes with the same label and group are one object. Objects are numbered from 1."""
    stated = document.get("imageWidth"), document.get("imageHeight")
    size = checked_size(*(stated if all(stated) else photo_size or stated))
    objects: dict[object, list[dict[str, Any]]] = {}
    for index, shape in enumerate(document["shapes"]):
        if shape["label"] != "__ignore__":
            group = shape.get("group_id")
            objects.setdefault(index if group is None else (shape["label"], group), []).append(
                shape
            )
    numbered = dict(enumerate(objects.values(), 1))
    cutouts = (
        [cutout for shape in parts for cutout in _cutouts(number, shape, size)]
        for number, parts in numbered.items()
    )
    return Objects(cutouts, size, {n: parts[0]["label"] for n, parts in numbered.items()})


def _cutouts(region: int, shape: dict[str, Any], size: Size) -> list[Cutout]:
    points = np.array(shape["points"], float).reshape(-1, 2)
    path = points @ [1, 1j]
    match shape.get("shape_type") or "polygon":
        case "polygon" | "oriented_rectangle" | "rotation":
            outlines = [points]
        case "rectangle":
            (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
            outlines = [np.array([[left, top], [right, top], [right, bottom], [left, bottom]])]
        case "circle":
            radius = abs(path[1] - path[0])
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
            return [Cutout(region, np.asarray(image.convert("L")) > 0, *map(int, points[0]))]
        case unknown:
            raise InputError(f"has a shape of the unknown type {unknown!r}")
    return [cutout for outline in outlines for cutout in shapes.polygon(region, outline, size)]


LABELME = MaskFormat(
    "LabelMe",
    (".json",),
    lambda file: Entry(partial(_read_document, file.json, file.photo_size)),
    lambda file: "shapes" in file.json,
    beside_photo={".json": rb'"shapes"\s*:'},
)
