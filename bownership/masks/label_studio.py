"""Label Studio's JSON and JSON-MIN exports."""

from functools import partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.masks import shapes
from bownership.masks.format import (
    Entry,
    MaskFile,
    MaskFormat,
    Objects,
    Shape,
    chosen_annotator,
    stated_size,
)

Record = dict[str, Any]
_SIZE = ("original_width", "original_height")
_CHANNELS = 4  # a brush is stored as RGBA


def _entries(file: MaskFile) -> list[Entry]:
    tasks = file.json if isinstance(file.json, list) else [file.json]
    return [Entry(partial(_read, task, file.options.annotator), _name(task)) for task in tasks]


def _name(task: Record) -> str:
    """The photo is under a key that the project chose: an upload, a local file or an address."""
    for value in task.get("data", task).values():
        for part in str(value).replace("?d=", "?").split("?") if isinstance(value, str) else ():
            if PurePosixPath(part).suffix.lower() in IMAGE_SUFFIXES:
                return unquote(part)
    return ""


def _results(task: Record, annotator: int) -> list[Record]:
    """Each with its value's fields. A shape and its labels may be two results with one id."""
    if "data" not in task:
        lists = (value for value in task.values() if isinstance(value, list))
        return [each for value in lists for each in value if _is_on_photo(each)]
    finished = [each for each in task.get("annotations", []) if not each.get("was_cancelled")]
    labellings = finished or [p for p in task.get("predictions", []) if isinstance(p, dict)]
    if not labellings:
        raise InputError(f"has no annotation for {_name(task)}")
    merged: dict[object, Record] = {}
    for index, each in enumerate(chosen_annotator(labellings, annotator)["result"]):
        if _is_on_photo(each):
            merged.setdefault(each.get("id", index), {}).update(each | each["value"])
    return list(merged.values())


def _is_on_photo(result: Any) -> bool:
    return isinstance(result, dict) and _SIZE[0] in result


def _read(task: Record, annotator: int) -> Objects:
    """Objects are numbered from 1."""
    results, found, left_out = _results(task, annotator), list[Shape](), []
    for each in results:
        if not {"points", "rle", "radiusX"} & set(each):
            left_out.append(
                "boxes" if "height" in each else "keypoints" if "x" in each else "other shapes"
            )
            continue
        labels = [value[0] for name, value in each.items() if name.endswith("labels") and value]
        score = None if each.get("score") is None else float(each["score"])
        found.append(
            Shape(len(found) + 1, partial(_draw, each), next(iter(labels), None), score=score)
        )
    size = stated_size(*(results[0][name] for name in _SIZE)) if results else None
    has_brush = any("rle" in each for each in results)
    return Objects("Label Studio regions", found, size, left_out, has_pixels=has_brush)


def _draw(result: Record, size: Size) -> list[Cutout]:
    """Coordinates are percentages."""
    if "points" in result:
        return shapes.polygon_of_shares(np.array(result["points"], float) / 100, size)
    if "rle" in result:
        width, height = (int(result[name]) for name in _SIZE)
        alpha = _brush(bytes(result["rle"]), size[0] * size[1]).reshape(height, width)
        return shapes.cropped(alpha > alpha.max() // 2, size)
    x, y = np.array([result["x"], result["y"]]) * size / 100
    across, down = np.array([result["radiusX"], result["radiusY"]]) * size / 100
    turn = result.get("rotation") or 0
    return shapes.polygon(shapes.ellipse_points(x + 1j * y, across, down, turn), size)


def _brush(packed: bytes, pixels: int) -> Array:
    """The alpha of each pixel.

    The bits give the number of values, their width, and four widths for lengths. Each run then has
    a flag, which of the four widths it uses, its length, and one value or, unflagged, all of them.
    """
    place = 0

    def take(bits: int) -> int:
        nonlocal place
        start, place = place // 8, place + bits
        if place > 8 * len(packed):
            raise InputError("has a brush that is cut off")
        return int.from_bytes(packed[start : -(-place // 8)]) >> (-place % 8) & ((1 << bits) - 1)

    total, width = take(32), take(5) + 1
    length_widths = [take(4) + 1 for _ in range(4)]
    if total != _CHANNELS * pixels:
        raise InputError("has a brush of another size than its image")
    values, ends = [], [0]
    while ends[-1] < total:
        repeats, length = take(1), take(length_widths[take(2)]) + 1
        for run in [length] if repeats else [1] * length:
            values.append(take(width))
            ends.append(min(total, ends[-1] + run))
    return np.repeat(np.array(values, np.uint8), np.diff(np.array(ends) // _CHANNELS))


def _is_export(file: MaskFile) -> bool:
    first = file.first_record
    is_full = isinstance(first.get("data"), dict) and {"annotations", "predictions"} & set(first)
    return bool(is_full or "annotation_id" in first)


LABEL_STUDIO = MaskFormat(
    "Label Studio", (".json",), _entries, _is_export, signs={".json": rb'"original_width"\s*:'}
)
