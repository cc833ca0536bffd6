"""COCO's instances, panoptic segments and lists of results; and LVIS, COCOA and SA-1B."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from bownership.errors import InputError
from bownership.files.images import open_image
from bownership.geometry.colours import pack
from bownership.masks.coco_objects import Record, category_of, key, objects
from bownership.masks.format import (
    Entry,
    MaskFile,
    MaskFormat,
    Objects,
    chosen_annotator,
    stated_size,
)
from bownership.masks.region_map import RegionMap, named_map

_PANOPTIC, _COCOA = "COCO panoptic segments", "COCOA regions"


def _entries(file: MaskFile) -> list[Entry]:
    document = file.json
    if isinstance(document, list) or "regions" in document:
        document = {"annotations": document if isinstance(document, list) else [document]}
    categories = categories_in(document)
    annotations = document["annotations"]
    if "image" in document:
        image = document["image"]
        read = partial(_sa1b, image, annotations, categories)
        return [Entry(read, _name(image), (), image.get("id", image.get("image_id")), annotations)]
    if "images" not in document:
        return [
            Entry(
                partial(_instances, "COCO results", {}, found, categories, file.options.annotator),
                str(found[0].get("file_name") or ""),
                image_id=found[0].get("image_id"),
                records=found,
            )
            for found in _by_image(annotations).values()
        ]
    images, by_image = document["images"], _by_image(annotations)
    uses = Counter(key(image.get("id")) for image in images)
    if len(images) == 1 and (set(by_image) == {"None"} or images[0].get("id") is None):
        by_image = {key(images[0].get("id")): annotations}
    found, is_matched = [], not annotations
    for image in images:
        name, own = _name(image), key(image.get("id"))
        records = by_image.get(own) or by_image.get(name, [])
        entry = _entry(file, image, records, categories)
        if uses[own] > 1 and own in by_image:
            cause = f"gives {name} the same id as another image, so their objects are mixed"
            entry = replace(entry, read=partial(_refuse, cause))
        is_matched |= bool(records)
        found.append(entry)
    if not is_matched:
        raise InputError("has no annotation whose image_id is the id of one of its images")
    return found


def categories_in(document: Any) -> dict[str, Record]:
    listed = document.get("categories") if isinstance(document, dict) else None
    return {key(item["id"]): item for item in listed or []}


def _by_image(annotations: Iterable[Record]) -> dict[str, list[Record]]:
    found = defaultdict(list)
    for annotation in annotations:
        found[key(annotation.get("image_id"))].append(annotation)
    return found


def _name(image: Record) -> str:
    """LVIS has only the photo's address."""
    return str(image.get("file_name") or image.get("coco_url") or "")


def _entry(file: MaskFile, image: Record, records: list[Record], categories: Record) -> Entry:
    name, path = _name(image), file.path
    if records and "segments_info" in records[0]:
        png = path.with_suffix("") / PureWindowsPath(records[0]["file_name"]).name
        png = png if png.parent.is_dir() else path.with_name(png.name)
        found = {int(s["id"]): category_of(s, categories) for s in records[0]["segments_info"]}
        return Entry(partial(_panoptic, png, found), name, (png,), image.get("id"), records)
    kind = "LVIS instances" if "neg_category_ids" in image else "COCO instances"
    read = partial(_instances, kind, image, records, categories, file.options.annotator)
    return Entry(read, name, image_id=image.get("id"), records=records)


def _refuse(cause: str) -> Objects:
    raise InputError(cause)


def _panoptic(png: Path, categories: dict[int, tuple[object, bool]]) -> RegionMap:
    ids = pack(np.asarray(open_image(png)[0].convert("RGB")))
    names = {region: name for region, (name, _) in categories.items()}
    stuff = frozenset(region for region, (_, is_stuff) in categories.items() if is_stuff)
    return replace(named_map(_PANOPTIC, ids, names, unlabelled=0), stuff=stuff)


def _instances(
    kind: str, image: Record, records: list[Record], categories: Record, annotator: int
) -> Objects:
    size = stated_size(image.get("width"), image.get("height"))
    found = annotations_in(records, annotator)
    return objects(kind if found is records else _COCOA, found, size, categories)


def annotations_in(records: list[Record], annotator: int) -> list[Record]:
    """Those that describe one region each, from an entry's records."""
    if records and "regions" in records[0]:  # each record is one person's labelling
        return list(chosen_annotator(records, annotator)["regions"])
    return records[0].get("segments_info", records) if records else records


def is_coco(kind: str) -> bool:
    return kind.startswith(("COCO", "LVIS", "SA-1B"))


def lists_objects(kind: str) -> bool:
    """Whether each object is an annotation with its own outline, which an export can replace."""
    return is_coco(kind) and kind not in (_PANOPTIC, _COCOA)


def _sa1b(image: Record, records: list[Record], categories: Record) -> Objects:
    return replace(_instances("SA-1B's masks", image, records, categories, 1), has_parts=True)


def _recognises(file: MaskFile) -> bool:
    first = file.first_record
    if isinstance(file.json, list):
        return "image_id" in first
    return "annotations" in first or {"regions", "image_id"} <= set(first)


COCO = MaskFormat(
    "COCO",
    (".json",),
    _entries,
    _recognises,
    signs={".json": rb'"(segmentation|segments_info|licenses|categories|file_name|coco_url)"\s*:'},
)
