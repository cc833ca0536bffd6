"""Segment Anything's output: a list of records, a folder of PNGs, or a stack of masks."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import open_image
from bownership.files.paths import visible_entries
from bownership.masks import shapes
from bownership.masks.format import FOLDER, Entry, MaskFile, MaskFormat, Objects, checked_size


def from_stack(masks: Sequence[Any] | Array) -> Objects:
    """Masks, or records with a mask under "segmentation". They are numbered from 1."""
    return _flatten((number, _as_mask(item)) for number, item in enumerate(masks, 1))


def folder_files(folder: Path) -> list[Path]:
    files = visible_entries(folder)
    return [path for path in files if path.suffix.lower() == ".png" and path.stem.isdecimal()]


def _read_folder(folder: Path) -> Objects:
    """`N.png` is the mask with id N."""
    files = sorted(folder_files(folder), key=lambda path: int(path.stem))
    return _flatten((int(p.stem), np.asarray(open_image(p)[0].convert("L"))) for p in files)


def _as_mask(item: Any) -> Array:
    mask = item["segmentation"] if isinstance(item, dict) and "counts" not in item else item
    return shapes.run_length_mask(mask) if isinstance(mask, dict) else np.asarray(mask)


def _flatten(masks: Iterator[tuple[int, Array]]) -> Objects:
    first = next(masks, None)
    if first is None or first[1].ndim != 2:
        raise InputError("holds no masks of shape (H, W)")
    size = checked_size(*first[1].shape[::-1])
    objects = (shapes.cropped(n, _binary(n, mask), size) for n, mask in chain([first], masks))
    return Objects(objects, size, {})


def _binary(number: int, mask: Array) -> Array:
    inside: Array = mask != 0
    if mask.dtype != bool and np.count_nonzero(inside & (mask != mask.max())):
        raise InputError(f"mask {number} has several values, and should be binary")
    return inside


def _open_list(file: MaskFile) -> Entry:
    if len({record.get("image_id") for record in file.json}) > 1:
        raise InputError("lists results for several images, and has no file names to match")
    return Entry(partial(from_stack, file.json))


def _open_folder(file: MaskFile) -> Entry:
    return Entry(partial(_read_folder, file.path), other_files=tuple(folder_files(file.path)))


SAM_LIST = MaskFormat("SAM", (".json",), _open_list, lambda file: isinstance(file.json, list))
SAM_FOLDER = MaskFormat("SAM", (FOLDER,), _open_folder)
