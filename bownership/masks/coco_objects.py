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


def numbered(records: list[Record]) -> dict[int, Record]:
    """By region id. Objects keep their ids, or are numbered from 1 if those will not do."""
    if has_usable_ids(records):
        return {int(key(record["id"])): record for record in records}
    return dict(enumerate(records, 1))


def has_usable_ids(records: list[Record]) -> bool:
    stated = [key(record.get("id")) for record in records]
    is_numeric = all(text.removeprefix("-").isdecimal() and len(text) < 19 for text in stated)
    return is_numeric and len(set(map(int, stated))) == len(stated)


def category_of(record: Record, categories: Mapping[str, Record]) -> tuple[object, bool]:
    """Its name, and whether it is stuff."""
    category = categories.get(key(record.get("category_id")), record)
    is_stuff = key(category.get("isthing")) in ("0", "False") or bool(record.get("isStuff"))
    return category.get("name"), is_stuff


def objects(
    kind: str, records: list[Record], size: Size | None, categories: Mapping[str, Record]
) -> Objects:
    found, left_out, coded = [], [], None
    for number, record in numbered(records).items():
        field = outline_field(record)
        outline, visible = record.get(field), field in _VISIBLE
        if isinstance(outline, dict) and outline.get("counts"):
            coded = coded or checked_size(*outline["size"][::-1])
        elif isinstance(outline, dict) or not any(outline or ()):
            left_out.append("hidden objects" if visible else _without_outline(record))
            continue
        name, is_stuff = category_of(record, categories)
        found.append(
            Shape(number, partial(draw, outline), name, _z(record), score(record), is_stuff)
        )
    has_ids = any(record.get("id") is not None for record in records)
    renumbered = ["unusable ids"] * len(found) if has_ids and not has_usable_ids(records) else []
    return Objects(kind, found, coded or size, left_out, renumbered, has_pixels=bool(coded))


def outline_field(record: Record) -> str:
    """The one that has the part which shows."""
    return next((name for name in _VISIBLE if record.get(name) is not None), "segmentation")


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
