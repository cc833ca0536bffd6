"""Segment Anything's output: a list of records, or a folder of PNGs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.files.images import as_array, open_image
from bownership.files.paths import visible_entries
from bownership.masks import coco_objects, shapes, stacks
from bownership.masks.format import FOLDER, Entry, MaskFile, MaskFormat, Objects

_KIND = "SAM's masks"
_TABLE = "metadata.csv"


def from_records(records: Sequence[dict[str, Any]]) -> Objects:
    """They are numbered from 1. Records with a category are a detector's, and have no parts."""
    if records and "category_id" in records[0]:
        return coco_objects.objects("COCO results", list(records), None, {})
    found = stacks.from_readers({n: partial(_mask, each) for n, each in enumerate(records, 1)})
    scored = [
        replace(shape, score=coco_objects.score(record))
        for shape, record in zip(found.shapes, records, strict=True)
    ]
    return replace(found, kind=_KIND, shapes=scored, has_parts=True)


def folder_files(folder: Path) -> list[Path]:
    files = visible_entries(folder)
    return [path for path in files if path.suffix.lower() == ".png" and path.stem.isdecimal()]


def has_table(folder: Path) -> bool:
    return (folder / _TABLE).is_file() and (folder / "0.png").is_file()


def is_folder_for(folder: Path, photo: Path | None) -> bool:
    """The masks of a video's frames are numbered too, but like the frames."""
    numbers = [path.stem for path in folder_files(folder)]
    if not numbers or has_table(folder) or (photo and folder.name == photo.stem):
        return bool(numbers)
    return not (photo and photo.stem.isdecimal()) and all(str(int(n)) == n for n in numbers)


def _mask(record: dict[str, Any]) -> Array:
    mask = record if "counts" in record else record["segmentation"]
    return shapes.run_length_mask(mask) if isinstance(mask, dict) else as_array(mask)


def _read_png(path: Path) -> Array:
    return np.asarray(open_image(path)[0].convert("L"))


def _read_folder(files: Sequence[Path], has_parts: bool) -> Objects:
    """`N.png` is the mask with id N. Files with other names are numbered from 1."""
    is_numbered = all(path.stem.isdecimal() for path in files)
    ids = [int(path.stem) for path in files] if is_numbered else range(1, len(files) + 1)
    found = stacks.from_readers(
        {n: partial(_read_png, path) for n, path in sorted(zip(ids, files, strict=True))}
    )
    if not is_numbered:
        named = [replace(s, name=path.stem) for s, path in zip(found.shapes, files, strict=True)]
        return replace(found, shapes=named)
    return replace(found, kind=_KIND, has_parts=True) if has_parts else found


def _open_folder(file: MaskFile) -> Entry:
    is_stack = file.options.mask_kind == "stack"
    pictures = (path for path in visible_entries(file.path) if path.suffix.lower() == ".png")
    files = tuple(pictures if is_stack else folder_files(file.path))
    return Entry(partial(_read_folder, files, not is_stack), other_files=files)


def _is_list(file: MaskFile) -> bool:
    return isinstance(file.json, list) and bool({"segmentation", "counts"} & set(file.first_record))


SAM_LIST = MaskFormat(
    "SAM",
    (".json",),
    lambda file: Entry(partial(from_records, file.json), records=file.json),
    _is_list,
    signs={".json": rb'"counts"\s*:'},
)
SAM_FOLDER = MaskFormat("SAM", (FOLDER,), _open_folder)
