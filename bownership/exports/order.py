"""Who occludes whom, in InstaOrder's JSON."""

import json
from collections.abc import Sequence
from pathlib import Path

from bownership.exports.format import JoinedExport, Record
from bownership.exports.photo_names import image_ids, photo_names
from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind


def _part(subject: Subject) -> tuple[Path, Record]:
    """In an order, "0<1" has instance 0 occlude instance 1, and "0<1 & 1<0" goes both ways."""
    ids = subject.result.instances
    place = {region: index for index, region in enumerate(ids)}
    orders, predicted = [], []
    for pair in subject.occlusions:
        claims = [f"{place[front]}<{place[back]}" for front, back in pair.claims]
        orders.append({"order": " & ".join(claims)})
        predicted += claims if pair.status == "predicted" else []
    return subject.photo_name, {
        "image_id": subject.result.source.image_id,
        "file_name": None,
        "instance_ids": ids,
        "occlusion": orders,
        "depth": [],
        "predicted": predicted,
    }


def _named(parts: Sequence[tuple[Path, Record]], notes: list[str]) -> list[Record]:
    photos, records = zip(*parts, strict=True)
    ids = image_ids([record["image_id"] for record in records])
    return [
        record | {"image_id": number, "file_name": name}
        for record, number, name in zip(records, ids, photo_names(photos, notes), strict=True)
    ]


def _join(parts: Sequence[tuple[Path, Record]], notes: list[str]) -> bytes:
    return json.dumps({"annotations": _named(parts, notes)}).encode()


def _records(subject: Subject) -> list[Record]:
    return _named([_part(subject)], [])


ORDER = JoinedExport(
    kind=OutputKind("order file", (".json",)),
    part=_part,
    join=_join,
    records=_records,
    takes=("min_probability",),
    can_be_truth=True,
)
