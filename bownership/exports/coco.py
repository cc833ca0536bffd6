"""COCO's JSON, where each annotation says what it occludes."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as coco

from bownership.exports.annotated import (
    UNNAMED,
    Annotated,
    annotated,
    own_files,
    placed,
    several_files,
    strangers,
)
from bownership.exports.coco_edits import CocoEditor
from bownership.exports.format import JoinedExport, Record
from bownership.exports.photo_names import image_ids, photo_names
from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind
from bownership.files.reading import reading
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.masks.coco import annotations_in, categories_in, is_coco, lists_objects
from bownership.masks.coco_objects import category_of, numbered
from bownership.masks.format import Entry, MaskFile
from bownership.masks.table import format_of

_ADDED = ("occludes", "occluded_by", "layer")

# Run lengths, area and box. Many wait for the rest, and as dicts they would slow the collector.
_Geometry = tuple[str, int, int, int, int, int]


def _part(subject: Subject) -> Annotated:
    return annotated(subject, lists_objects if subject.edits else is_coco, _geometry)


def _geometry(cutout: Cutout, size: Size) -> _Geometry:
    """Run lengths go down the columns of the whole image."""
    height, width = cutout.inside.shape
    padded = np.zeros((width, height + 2), bool)
    padded[:, 1:-1] = cutout.inside.T
    column, row = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), height + 1)
    edges = (column + cutout.left) * size[1] + row + cutout.top
    if height == size[1]:  # a run may go on in the next column
        joints = np.flatnonzero(edges[1:] == edges[:-1])
        edges = np.delete(edges, np.append(joints, joints + 1))
    ends = np.concatenate([[0], edges, [size[0] * size[1]]])
    counts = ends[1:] - ends[:-1]
    plain: Any = {"size": size[::-1], "counts": counts if counts[-1] else counts[:-1]}
    packed: Any = coco.frPyObjects(plain, size[1], size[0])
    return (
        packed["counts"].decode(),
        int(counts[1::2].sum()),
        cutout.left,
        cutout.top,
        width,
        height,
    )


def _fields(geometry: _Geometry, size: tuple[int, ...]) -> Record:
    counts, area = geometry[:2]
    return {"segmentation": {"size": size, "counts": counts}, "area": area, "bbox": geometry[2:]}


def _join(parts: Sequence[Annotated], notes: list[str]) -> bytes:
    files = own_files(parts)
    is_one = len(files) == 1
    return json.dumps(_own(files[0], parts, notes) if is_one else _new(parts, notes)).encode()


def _entries(file: MaskFile) -> list[Entry]:
    found = format_of(file).open(file)
    return [found] if isinstance(found, Entry) else found


def _own(path: Path, parts: Sequence[Annotated], notes: list[str]) -> Any:
    file, moved = MaskFile(path), Counter[str]()
    with reading(path, "COCO file"):
        editor = CocoEditor(file.json)
        for part, records in placed(parts, _entries(file), notes):
            found = numbered(annotations_in(records, part.annotator))
            if part.edits:
                found = editor.edited(found, part.edits, _drawn(part), part.image_id)
            moved.update(_add_order(part, found))
        editor.finish()
    notes += [f"The file's own `{name}` is now `original_{name}`." for name in moved]
    return file.json


def _add_order(part: Annotated, records: dict[int, Record]) -> Iterable[str]:
    """Returns the names of the user's own fields that had to make way."""
    stated = [json.dumps(record.get("id")) for record in records.values()]
    has_ids = "null" not in stated and len(set(stated)) == len(stated)
    known_as = {region: record["id"] if has_ids else region for region, record in records.items()}
    moved = []
    for region, record in records.items():
        if not record.keys() >= set(_ADDED):  # with all three, it is an earlier export
            for name in record.keys() & _ADDED:
                record[f"original_{name}"] = record[name]
                moved.append(name)
        record.update(occludes=[], occluded_by=[], layer=part.layers.get(region))
    for front, back in part.claims:
        # A panoptic PNG may have a segment that its JSON does not list.
        if front in records and back in records:
            records[front]["occludes"].append(known_as[back])
            records[back]["occluded_by"].append(known_as[front])
    return moved


def _new(parts: Sequence[Annotated], notes: list[str]) -> Record:
    """Images and annotations keep their ids, unless two have the same."""
    shapes = [_shapes(part, parts) for part in parts]
    given = [part.image_id for part in parts]
    ids = image_ids(given)
    ids = ids if len(set(map(str, ids))) == len(ids) else image_ids([None] * len(ids))
    regions = [region for found in shapes for region, _, _ in found]
    keeps_ids = len(set(regions)) == len(regions) and min(regions, default=1) > 0
    labels = sorted({label for found in shapes for _, label, _ in found})
    categories = {label: number for number, label in enumerate(labels, 1)}
    names = photo_names([part.photo for part in parts], notes)
    images, annotations = [], list[Record]()
    for part, found, image_id, name in zip(parts, shapes, ids, names, strict=True):
        width, height = part.size
        images.append({"id": image_id, "file_name": name, "width": width, "height": height})
        records = {}
        for number, (region, label, fields) in enumerate(found, len(annotations) + 1):
            records[region] = {"iscrowd": 0, **fields} | {
                "id": region if keeps_ids else number,
                "image_id": image_id,
                "category_id": categories[label],
                "region_id": region,
            }
        _add_order(part, records)
        annotations += records.values()
    return {
        "info": {"description": "Occlusion order from bownership"},
        "licenses": [],
        "categories": [{"id": n, "name": c, "supercategory": ""} for c, n in categories.items()],
        "images": images,
        "annotations": annotations,
    }


def _drawn(part: Annotated) -> list[tuple[int, str, Record]]:
    return [(region, name, _fields(each, part.size[::-1])) for region, name, each in part.shapes]


def _shapes(part: Annotated, parts: Sequence[Annotated]) -> list[tuple[int, str, Record]]:
    """Files of one image each, as SA-1B's are, bring their annotations whole."""
    if part.own_file is None or part.edits:
        return _drawn(part)
    file = MaskFile(part.own_file)
    with reading(file.path, "COCO file"):
        entry, *others = _entries(file)
        found = numbered(annotations_in(entry.records, part.annotator))
        categories = categories_in(file.json)
    if others or entry.other_files:
        raise several_files(own_files(parts))
    return [(n, str(category_of(r, categories)[0] or UNNAMED), r) for n, r in found.items()]


COCO = JoinedExport(
    kind=OutputKind("COCO file", (".json",), in_blanks=True),
    part=_part,
    join=_join,
    left_out=strangers,
    takes=("min_probability", "groups"),
)
