"""The ownership file. `annotations/ownership.schema.json` describes it."""

import json
import os
from pathlib import Path
from typing import Any, get_args

import numpy as np

from bownership.core.result import Border, Junction, Ownership, Source, Status
from bownership.errors import InputError, OutputError
from bownership.files.atomic import write_bytes
from bownership.files.paths import relative_path
from bownership.files.reading import read_json, reading

VERSION = 1
SCENES = ("indoor", "outdoor")
_TEXT_FIELDS = ("model", "model_digest", "mask_digest", "scene", "labelled_by")
_FURTHEST = 1e6  # pixels; bounds the work that a damaged point can cause


def save(result: Ownership, path: str | Path, durable: bool = False) -> None:
    """Write an ownership file in one step. It names its photo and mask relative to itself."""
    path = Path(path)
    head: dict[str, Any] = {"version": VERSION, "size": result.size}
    head |= {name: getattr(result, name) for name in _TEXT_FIELDS}
    head |= {"source": _source_record(result.source, path.parent), "names": result.names or None}
    lists = {"borders": [_border_record(border) for border in result.borders]}
    if result.junctions is not None:
        lists["junctions"] = [_without_none(vars(junction)) for junction in result.junctions]
    encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
    # One border to a line keeps the file readable, and its diffs small.
    parts = [f"{encode(name)}:{encode(value)}" for name, value in _without_none(head).items()]
    parts += [
        f'"{name}":[\n' + ",\n".join(map(encode, rows)) + "\n]" for name, rows in lists.items()
    ]
    write_bytes(path, ("{\n" + ",\n".join(parts) + "\n}\n").encode(), durable)


def load(path: str | Path) -> Ownership:
    """Read an ownership file."""
    path = Path(path)
    document = read_json(path)
    with reading(path, "ownership file"):
        if not isinstance(document, dict) or "borders" not in document:
            raise InputError("is not an ownership file: it has no 'borders'")
        if document["version"] != VERSION:
            raise InputError(f"has version {document['version']}; this bownership reads {VERSION}")
        if document.get("scene") not in (None, *SCENES):
            raise InputError(f"has the scene {document['scene']!r}, not indoor or outdoor")
        size, junctions = document.get("size"), document.get("junctions")
        if size is not None and not 1 <= min(size) <= max(size) <= _FURTHEST:
            raise InputError(f"has the impossible size {size}")
        result = Ownership(
            borders=[_border(index, row) for index, row in enumerate(document["borders"])],
            size=size and (int(size[0]), int(size[1])),
            names={int(region): str(name) for region, name in document.get("names", {}).items()},
            junctions=junctions and [_junction(row) for row in junctions],
            source=_source(document.get("source", {}), path.parent),
        )
        for name in _TEXT_FIELDS:
            setattr(result, name, None if document.get(name) is None else str(document[name]))
        return result


def earlier_result(path: Path) -> dict[str, Any] | None:
    """The prediction that `path` holds, if any. Refuses a file that must not be replaced."""
    try:
        document = read_json(path) if path.is_file() else None
    except InputError:
        return None
    keys = set(document) if isinstance(document, dict) else set()
    if isinstance(document, list) or {"shapes", "annotations"} & keys:
        raise OutputError(f"{path}: holds another tool's annotations; choose another output")
    if document is None or "borders" not in keys:
        return None
    rows = document["borders"] if isinstance(document["borders"], list) else []
    if document.get("scene") or any(
        isinstance(r, dict) and r.get("status") != "predicted" for r in rows
    ):
        raise OutputError(f"{path}: holds a person's labels; choose another output")
    return dict(document)


def _without_none(record: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in record.items() if value is not None}


def _border_record(border: Border) -> dict[str, Any]:
    record = {
        name: getattr(border, name)
        for name in ("regions", "owner", "probability", "occlusion", "status", "cues")
    }
    return _without_none(record | {"points": border.points.tolist()})


def _border(index: int, row: dict[str, Any]) -> Border:
    first, second = row["regions"]
    points = np.array(row["points"])
    # A file that says nothing of status was written as labels, and `label` always says.
    status = row.get("status", "corrected" if row["owner"] is not None else "no-occlusion")
    owner = first if row["owner"] is None and status == "no-occlusion" else row["owner"]
    probability, occlusion = float(row.get("probability", 1)), row.get("occlusion")
    faults = {
        "needs two different whole numbers as regions": first == second
        or any(region != int(region) or abs(region) >= 2**63 for region in (first, second)),
        f"has the owner {owner}, which is not one of its regions": owner not in (first, second),
        f"has the unknown status {status!r}": status not in get_args(Status),
        "has a probability outside 0 to 1": not (
            0 <= probability <= 1 and 0 <= (occlusion or 0) <= 1
        ),
        "needs two or more [x, y] points": points.ndim != 2
        or points.shape[1] != 2
        or len(points) < 2
        or not (np.abs(points) <= _FURTHEST).all(),
    }
    for fault, found in faults.items():
        if found:
            raise InputError(f"border {index} {fault}")
    cues = row.get("cues") and {str(name): float(value) for name, value in row["cues"].items()}
    return Border(
        (int(first), int(second)), int(owner), probability, points, occlusion, status, cues
    )


def _junction(row: dict[str, Any]) -> Junction:
    if row["kind"] not in ("T", "L", "other"):
        raise InputError(f"has a junction of the unknown kind {row['kind']!r}")
    x, y = row["point"]
    return Junction(row["kind"], (float(x), float(y)), row.get("front"))


def _source_record(source: Source, folder: Path) -> dict[str, Any] | None:
    if source == Source():
        return None
    files = {"photo": source.photo, "mask": source.mask}
    return _without_none(
        vars(source) | {name: path and relative_path(path, folder) for name, path in files.items()}
    )


def _source(record: dict[str, Any], folder: Path) -> Source:
    photo, mask = (
        Path(os.path.normpath(folder.resolve() / record[name])) if record.get(name) else None
        for name in ("photo", "mask")
    )
    annotator = int(record.get("annotator", 1))
    return Source(photo, mask, annotator, record.get("image_id"), record.get("stamp"))
