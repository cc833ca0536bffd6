"""Reads and encodes the ownership file."""

import dataclasses
import json
import os
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bownership.core.border import Border
from bownership.core.reading import MaskOptions, Reading
from bownership.core.records import (
    FURTHEST,
    VERSION,
    BorderRecord,
    JunctionRecord,
    OwnershipRecord,
    ReadingRecord,
    SourceRecord,
)
from bownership.core.result import Junction, Ownership, Source
from bownership.errors import InputError
from bownership.files.outputs import OutputKind
from bownership.files.paths import relative_path
from bownership.files.reading import naming, read_json, reading
from bownership.files.seal import Holds, read_seal

DEFAULT_ENDING = ".ownership.json"
_TEXT_FIELDS = ("model", "model_digest", "mask_digest", "scene", "labelled_by")
_OPTION_FIELDS = ("mask_kind", "repair", "min_score", "parts", "first_rules")
_ENCODER = msgspec.json.Encoder(enc_hook=lambda value: value.tolist())  # NumPy's values
_DECODER = msgspec.json.Decoder(OwnershipRecord)


class NoResultError(InputError):
    """The file is JSON of another kind."""


def load(path: str | Path) -> Ownership:
    """Read an ownership file.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    Ownership
        It holds no pixels. Its `source` says where the photo and mask are.

    Examples
    --------
    >>> labels = bownership.load("samples/annotations/coffee.json")
    >>> labels.describe(labels.borders[0]), labels.borders[0].status
    ('cup 5 is in front of saucer 3', 'corrected')
    """
    path = Path(path)
    record = _read(path)
    with naming(path):
        return Ownership(
            borders=[_border(index, row) for index, row in enumerate(record.borders)],
            unmatched=[_border(index, row) for index, row in enumerate(record.unmatched or [])],
            size=record.size,
            names=record.names or {},
            junctions=None if record.junctions is None else list(map(_junction, record.junctions)),
            source=_source(record, path.parent),
            reading=_reading(record.reading) if record.reading else None,
            **{name: getattr(record, name) for name in _TEXT_FIELDS},
        )


def encode_points(result: Ownership) -> list[msgspec.Raw]:
    return [msgspec.Raw(_ENCODER.encode(border.points.tolist())) for border in result.borders]


def encode(result: Ownership, folder: Path, points: list[msgspec.Raw] | None = None) -> bytes:
    """For a file in `folder`, from which it gives the way to its photo and mask.

    `points`, from `encode_points`, spares most of the work when the same borders are saved again.
    """
    head = OwnershipRecord(
        version=1,
        size=result.size,
        source=_source_record(result.source, folder),
        reading=_reading_record(result.reading, result.source.options) if result.reading else None,
        names=result.names or None,
        borders=[],
        **{name: getattr(result, name) for name in _TEXT_FIELDS},
    )
    fields = msgspec.to_builtins(head, enc_hook=_ENCODER.enc_hook)
    rows = map(_border_record, result.borders, points or encode_points(result), strict=True)
    lists: dict[str, list[Any]] = {"borders": list(rows)}
    if result.unmatched:
        lists["unmatched"] = [_border_record(each, each.points) for each in result.unmatched]
    if result.junctions is not None:
        lists["junctions"] = [JunctionRecord(**vars(junction)) for junction in result.junctions]
    # Python's encoder can escape a file name that is not valid Unicode.
    parts = [
        f'"{name}":{json.dumps(value, separators=(",", ":"))}'.encode()
        for name, value in fields.items()
        if name not in lists
    ]
    # One border to a line keeps the file readable, and its diffs small.
    parts += [
        b'"%s":[\n%s\n]' % (name.encode(), b",\n".join(map(_ENCODER.encode, rows)))
        for name, rows in lists.items()
    ]
    return b"{\n" + b",\n".join(parts) + b"\n}\n"


def _read(path: Path) -> OwnershipRecord:
    """Most files decode in one step, in a third of the time. The long way explains the rest."""
    with reading(path, "JSON file"), suppress(msgspec.DecodeError, UnicodeError):
        return _DECODER.decode(path.read_bytes())
    document = read_json(path)
    with naming(path):
        return _checked(document)


def _checked(document: Any) -> OwnershipRecord:
    if not isinstance(document, dict) or "borders" not in document:
        raise NoResultError("is not an ownership file: it has no 'borders'")
    if document.get("version", VERSION) != VERSION:
        raise InputError(f"has version {document['version']}; this bownership reads {VERSION}")
    try:
        return msgspec.convert(document, OwnershipRecord, strict=False, str_keys=True)
    except msgspec.ValidationError as error:
        raise InputError(f"is not a valid ownership file: {error}") from error


def _border_record(border: Border, points: Any) -> BorderRecord:
    record = BorderRecord(**vars(border))
    record.points = points
    return record


def _border(index: int, row: BorderRecord) -> Border:
    # A file that says nothing of status was written as labels, and `label` always says.
    status = row.status or ("no-occlusion" if row.owner is None else "corrected")
    owner = row.regions[0] if row.owner is None and status == "no-occlusion" else row.owner
    points = np.array(row.points)
    if row.regions[0] == row.regions[1]:
        raise InputError(f"border {index} needs two different regions")
    if owner is None or owner not in row.regions:
        raise InputError(f"border {index} has the owner {owner}, which is not one of its regions")
    if not np.abs(points).max() <= FURTHEST:
        raise InputError(f"border {index} has a point far outside any image")
    probability = 1.0 if row.probability is None else row.probability
    return Border(
        row.regions, owner, probability, points, row.occlusion, status, row.cues, row.basis, row.was
    )


def _junction(row: JunctionRecord) -> Junction:
    return Junction(row.kind, row.point, row.front)


def _source_record(source: Source, folder: Path) -> SourceRecord | None:
    if not (source.photo or source.mask or source.stamp):
        return None
    photo, mask = (
        relative_path(path, folder) if path else None for path in (source.photo, source.mask)
    )
    return SourceRecord(
        photo, mask, source.annotator, source.image_id, source.stamp, source.file_digest
    )


def _source(record: OwnershipRecord, folder: Path) -> Source:
    found = record.source or SourceRecord()
    photo, mask = (
        Path(os.path.normpath(folder.resolve() / place)) if place else None
        for place in (found.photo, found.mask)
    )
    if record.reading:
        stated: dict[str, Any] = {name: getattr(record.reading, name) for name in _OPTION_FIELDS}
    else:  # 0.1.0 wrote no reading, and a typed file has no digest either
        stated = {"first_rules": record.mask_digest is not None}
    options = MaskOptions(found.annotator or 1, **stated)
    return Source(photo, mask, options, found.image_id, found.stamp, found.file_digest)


def _reading(record: ReadingRecord) -> Reading:
    return Reading(
        **{each.name: getattr(record, each.name) for each in dataclasses.fields(Reading)}
    )


def _reading_record(reading: Reading, options: MaskOptions) -> ReadingRecord:
    return ReadingRecord(**vars(reading), **{n: getattr(options, n) for n in _OPTION_FIELDS})


def has_stamp(path: Path, stamp: str) -> bool:
    """For a file that is as `encode` made it. This spares parsing its borders."""
    with reading(path, "ownership file"), path.open("rb") as file:
        head = takewhile(lambda line: not line.startswith(b'"borders"'), file)
        return any(f'"stamp":"{stamp}"'.encode() in line for line in head)


def is_as_written(path: Path) -> bool:
    """Whether bownership wrote the file, and nobody has edited it.

    A file from 0.1.0 has no seal, so all that can be asked of it is to have only our fields.
    """
    if read_seal(path):
        return True
    try:
        document = read_json(path)
        record = _checked(document)
    except InputError:
        return False
    same = json.loads(json.dumps(msgspec.to_builtins(record))) == document
    return same and record.mask_digest is not None and record.written_by is None


def _is_unsealed_prediction(path: Path) -> bool:
    if read_seal(path) or not is_as_written(path):
        return False
    result = load(path)
    return not (result.has_confirmed or result.labelled_by)


PREDICTION = OutputKind("ownership file", (".json",), recognises=_is_unsealed_prediction)
ANNOTATION = OutputKind("annotation", (".json",), final=True)


def holds(result: Ownership) -> Holds:
    if not (result.has_confirmed or result.labelled_by):
        return "predictions"
    return "both" if any(b.status == "predicted" for b in result.borders) else "labels"


def kind_of(result: Ownership) -> tuple[OutputKind, Holds]:
    whose = holds(result)
    return PREDICTION if whose == "predictions" else ANNOTATION, whose
