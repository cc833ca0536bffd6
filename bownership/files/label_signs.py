"""Guesses whether a file holds a person's labels. It must work on a damaged file too."""

import re
from pathlib import Path

from bownership.errors import InputError, OutputError
from bownership.files.images import open_image
from bownership.files.reading import reading
from bownership.files.seal import read_seal

_START_BYTES, _HEADER_BYTES = 1 << 20, 2000
# Ownership, COCO, InstaOrder, LabelMe and CVAT files.
_ANNOTATIONS = rb'"(borders|annotations|images|shapes|segmentation)"\s*:|<annotations'
_TABLE_HEADER = rb"(?im)^.*(region[ _-]a\b.*|name\W+scene\b.*)$"
_TRUTH_VALUES = {0, 128, 255}


def holds_labels(path: Path) -> bool:
    if seal := read_seal(path):
        return seal.has_labels
    with reading(path, "file", OutputError), path.open("rb") as file:
        start = file.read(_START_BYTES)
    if start.startswith(b"\x89PNG"):
        return _is_truth_map(path)
    text = start.replace(b"\0", b"")  # so that UTF-16 reads too
    if header := re.search(_TABLE_HEADER, text[:_HEADER_BYTES]):
        rows = text[header.end() :].split(b"\n")
        edited = b"written_by" in header[0]
        return edited or any(row.strip() and b",predicted," not in row for row in rows)
    return bool(re.search(_ANNOTATIONS, text))


def _is_truth_map(path: Path) -> bool:
    try:
        colours = open_image(path)[0].convert("L").getcolors() or []
    except InputError:
        return False
    return _TRUTH_VALUES - {0} <= {value for _, value in colours} <= _TRUTH_VALUES
