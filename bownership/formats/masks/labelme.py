"""LabelMe's JSON."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from bownership.errors import InputError
from bownership.formats.masks import shapes
from bownership.formats.masks.region_map import RegionMap, Size, checked_size, from_objects
from bownership.geometry.overlaps import Piece
from bownership.limits import MAX_PIXELS, check_limit

_PEN_RADIUS = 5  # LabelMe's own export gives lines and points this size


def from_document(document: dict[str, Any], photo_size: Size | None) -> RegionMap:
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
    pieces = (
        [piece for shape in parts for piece in _pieces(number, shape, size)]
        for number, parts in numbered.items()
    )
    return from_objects(pieces, size, {n: parts[0]["label"] for n, parts in numbered.items()})


def _pieces(region: int, shape: dict[str, Any], size: Size) -> list[Piece]:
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
            return [Piece(region, np.asarray(image.convert("L")) > 0, *map(int, points[0]))]
        case unknown:
            raise InputError(f"has a shape of the unknown type {unknown!r}")
    return [piece for outline in outlines for piece in shapes.polygon(region, outline, size)]
