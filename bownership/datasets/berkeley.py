"""Imports Berkeley's figure/ground set from its own `.fg` and `.seg` files."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.core.truth_map import from_signs
from bownership.datasets.importer import ImportPlan, files_by_ending
from bownership.datasets.writing import NewSample
from bownership.errors import InputError
from bownership.files.reading import reading
from bownership.masks.bsds import read_seg


def read_fg(path: Path, shape: tuple[int, ...]) -> Array:
    """The truth map that the file's first matrix holds, for a segmentation of `shape`."""
    with reading(path, ".fg file"):
        title, _, body = path.read_bytes().partition(b"\n")
        if not title.startswith(b"MATRIX ARRAY"):
            raise InputError("is not a .fg file: it does not start with MATRIX ARRAY")
        rows, columns = np.frombuffer(body, "<i4", 2).tolist()
        if (rows, columns) != shape:
            raise InputError(f"is {columns} x {rows}, but its .seg file is {shape[1]} x {shape[0]}")
        signs = np.frombuffer(body, "<f8", rows * columns, offset=8).reshape(columns, rows).T
    return from_signs(signs)


def plan_berkeley(sources: Sequence[Path]) -> ImportPlan:
    """Search `sources` for `.fg` labels, and the `.seg` file and photo that belong to each."""
    found = files_by_ending(sources, [(".fg",), (".seg",), (".jpg",)])
    photos = {path.stem: path for path in found[".jpg"]}
    segmentations = defaultdict(list)
    for path in found[".seg"]:
        segmentations[path.stem, path.parent.name].append(path)
    labels: dict[str, dict[str, dict[str, Path]]] = defaultdict(lambda: defaultdict(dict))
    for path in found[".fg"]:
        labels[path.stem.rpartition("-")[0]][path.parent.name][path.name] = path
    readers = [
        partial(
            _read,
            name + f"_{user}" * (len(users) > 1),
            photos[name],
            segmentations[name, user],
            list(files.values()),
        )
        for name, users in labels.items()
        for user, files in users.items()
        if name in photos
    ]
    return ImportPlan(sources[0], readers, len(labels.keys() - photos.keys()))


def _read(name: str, photo: Path, segmentations: list[Path], labels: list[Path]) -> NewSample:
    if not segmentations:
        raise InputError(f"{labels[0]}: has no .seg file from user {labels[0].parent.name}")
    # One user may have segmented both the colour and the grey photo.
    path = max(
        segmentations, key=lambda path: path.parent.parent.name == labels[0].parent.parent.name
    )
    with reading(path, ".seg file"):
        mask = read_seg(path).ids + 1  # 0 would mean "unlabelled"
    truths = [read_fg(label, mask.shape) for label in labels]
    return NewSample(name, photo, mask, truths, [path, *labels])
