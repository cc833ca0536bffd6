"""A CSV with a row for each border."""

from bownership.core.labelling import NO_OCCLUSION, OWNER_COLUMNS
from bownership.exports.format import Export
from bownership.exports.subject import Subject
from bownership.files.csv_tables import encode_rows
from bownership.files.outputs import OutputKind

_COLUMNS = (
    *OWNER_COLUMNS,
    *("x", "y", "probability", "occlusion", "length", "status", "name_a", "name_b", "written_by"),
)


def _encode(subject: Subject, ending: str) -> bytes:
    photo, names = subject.photo_name, subject.result.names
    rows = [
        [
            photo.stem if photo.suffix else photo.name,
            *border.regions,
            NO_OCCLUSION if border.status == "no-occlusion" else border.owner,
            *border.middle,
            border.probability,
            border.occlusion,
            round(border.length, 1),
            border.status,
            *(names.get(region) for region in border.regions),
            None,  # for the seal
        ]
        for border in subject.result.borders
    ]
    return encode_rows(_COLUMNS, rows)


CSV = Export(OutputKind("table of borders", (".csv",)), _encode, can_be_truth=True)
