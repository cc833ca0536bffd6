"""The CSVs: a row for each border, or for each pair."""

from collections.abc import Callable, Sequence
from functools import partial

from bownership.core.labelling import NO_OCCLUSION, OWNER_COLUMNS
from bownership.exports.format import JoinedExport, Record
from bownership.exports.subject import Subject
from bownership.files.csv_tables import encode_rows
from bownership.files.outputs import OutputKind

_SHARED = ("probability", "occlusion", "length", "status", "name_a", "name_b")
_BORDER_COLUMNS = (*OWNER_COLUMNS, "x", "y", *_SHARED)
_PAIR_COLUMNS = ("image", "region_a", "region_b", "front", *_SHARED, "background", "image_id")
_FRONTS = {(False, False): "neither", (True, False): "a", (False, True): "b", (True, True): "both"}

_Rows = Callable[[Subject], list[list[object]]]


def _border_rows(subject: Subject) -> list[list[object]]:
    name, names = subject.name, subject.result.names
    return [
        [
            name,
            *border.regions,
            NO_OCCLUSION if border.status == "no-occlusion" else border.owner,
            *border.middle,
            border.probability,
            border.occlusion,
            round(border.length, 1),
            border.status,
            *map(names.get, border.regions),
        ]
        for border in subject.result.borders
    ]


def _pair_rows(subject: Subject) -> list[list[object]]:
    name, result, background = subject.name, subject.result, subject.result.background
    return [
        [
            name,
            *pair.regions,
            _FRONTS[pair.regions[0] in pair.front, pair.regions[1] in pair.front],
            pair.probability,
            pair.occlusion,
            pair.length,
            pair.status,
            *map(result.names.get, pair.regions),
            not background.isdisjoint(pair.regions),
            result.source.image_id,
        ]
        for pair in subject.sure_pairs
    ]


def _table(name: str, columns: Sequence[str], rows: _Rows, *takes: str) -> JoinedExport:
    return JoinedExport(
        kind=OutputKind(name, (".csv",)),
        part=partial(_part, rows),
        join=partial(_join, columns),
        records=partial(_records, columns, rows),
        takes=takes,
        can_be_truth=True,
    )


def _part(rows: _Rows, subject: Subject) -> bytes:
    return encode_rows([*row, None] for row in rows(subject))  # the last cell is for the seal


def _join(columns: Sequence[str], parts: Sequence[bytes], notes: list[str]) -> bytes:
    return b"".join([encode_rows([[*columns, "written_by"]]), *parts])


def _records(columns: Sequence[str], rows: _Rows, subject: Subject) -> list[Record]:
    return [dict(zip(columns, row, strict=True)) for row in rows(subject)]


CSV = _table("table of borders", _BORDER_COLUMNS, _border_rows)
PAIRS = _table("table of pairs", _PAIR_COLUMNS, _pair_rows, "min_probability")
