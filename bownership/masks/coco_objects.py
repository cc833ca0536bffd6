"""One image's annotations, in COCO's form or in that of a data set built on it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.masks import shapes
from bownership.masks.format import Objects, Shape, checked_size

Record = dict[str, Any]
# Amodal sets outline the hidden part too. COCOA and KINS give what shows under one of these names.
_VISIBLE = ("visible_mask", "visible_segmentation", "inmodal_seg", "i_segm")


def key(value: Any) -> str:
    """Converters write one id as 1, 1.0 and "1"."""
    return str(value).strip().removesuffix(".0")


def objects(
    kind: str, records: list[Record], size: Size | None, categories: Mapping[str, str]
) -> Objects:
    """Objects keep their ids, or are numbered from 1 if those will not do."""
    stated = [key(record.get("id")) for record in records]
    is_usable = len(set(stated)) == len(stated) and all(
        text.removeprefix("-").isdecimal() and len(text) < 19 for text in stated
    )
    ids = map(int, stated) if is_usable else range(1, len(records) + 1)
    found, left_out, coded = [], [], None
    for number, record in zip(ids, records, strict=True):
        visible = [record[name] for name in _VISIBLE if record.get(name) is not None]
        outline = [*visible, record.get("segmentation")][0]
        if isinstance(outline, dict) and outline.get("counts"):
            coded = coded or checked_size(*outline["size"][::-1])
        elif isinstance(outline, dict) or not any(outline or ()):
            left_out.append("hidden objects" if visible else _without_outline(record))
            continue
        name = categories.get(key(record.get("category_id")), record.get("name"))
        found.append(Shape(number, partial(draw, outline), name, _z(record), score(record)))
    renumbered = [] if is_usable or set(stated) == {"None"} else ["unusable ids"] * len(found)
    return Objects(kind, found, coded or size, left_out, renumbered, has_pixels=bool(coded))


def draw(outline: Any, size: Size) -> list[Cutout]:
    """Run lengths, a list of polygons, or one polygon."""
    if isinstance(outline, dict):
        return shapes.cropped(shapes.run_length_mask(outline), size)
    is_one = not isinstance(outline[0], list) or all(
        len(part) == 2 and not isinstance(part[0], list) for part in outline
    )
    return [c for part in ([outline] if is_one else outline) for c in shapes.polygon(part, size)]


def _without_outline(record: Record) -> str:
    if record.get("keypoints"):
        return "keypoints"
    return "boxes" if record.get("bbox") else "annotations without an outline"


def _z(record: Record) -> float:
    """COCOA orders its regions from the front. A crowd never hides a single object."""
    if "isStuff" in record and "order" in record:
        return -float(record["order"])
    return -float(key(record.get("iscrowd")) in ("1", "True"))


def score(record: Record) -> float | None:
    stated = record.get("score", record.get("predicted_iou"))
    return None if stated is None else float(stated)
