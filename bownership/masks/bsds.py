"""Berkeley's segmentations: `.seg` text files, and MATLAB files of any version."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.matlab import MOST_VALUES, read_matlab
from bownership.limits import check_limit
from bownership.masks.format import Entry, MaskFormat, checked_size, chosen_annotator
from bownership.masks.region_map import RegionMap

_HDF5_MARK = b"MATLAB 7.3"


def read_seg(path: Path) -> RegionMap:
    """Segments are numbered from 0, and every pixel has one."""
    lines = [line.strip() for line in path.read_text("utf-8-sig").splitlines()]
    if "data" not in lines:
        raise InputError("is not a .seg file, or is cut off: it has no line that says 'data'")
    start = lines.index("data")
    header = dict(line.split(None, 1) for line in lines[:start] if len(line.split()) > 1)
    width, height = checked_size(header["width"], header["height"])
    runs = np.array(" ".join(lines[start + 1 :]).split(), np.int32).reshape(-1, 4).astype(np.int64)
    segment, row, first, last = runs[np.lexsort((runs[:, 2], runs[:, 1]))].T
    edges = np.append(row * width + first, width * height)
    if edges[0] or (last < first).any() or (edges[1:] != row * width + last + 1).any():
        raise InputError(f"is damaged or cut off: its runs do not cover {width} x {height} pixels")
    ids = np.repeat(segment.astype(np.int32), np.diff(edges)).reshape(height, width)
    return RegionMap("a BSDS segmentation", ids)


def _read_mat(path: Path, annotator: int) -> Array:
    return np.asarray(chosen_annotator(mat_segmentations(path), annotator))


def mat_segmentations(path: Path) -> list[Array]:
    """Each annotator's segmentation in a BSDS500 file, or the one matrix in any other file."""
    with path.open("rb") as file:
        is_hdf5 = file.read(len(_HDF5_MARK)) == _HDF5_MARK
    people, matrices = _read_hdf5(path) if is_hdf5 else _read_classic(path)
    if not people and len(matrices) != 1:
        found = ", ".join(matrices) or "none"
        raise InputError(f"needs 'groundTruth' or exactly one matrix, and has {found}")
    return people or list(matrices.values())


def _read_classic(path: Path) -> tuple[list[Array], dict[str, Array]]:
    variables = read_matlab(path)
    truth = variables.get("groundTruth", [])
    people = [person["Segmentation"] for person in ([truth] if isinstance(truth, dict) else truth)]
    return people, {name: value for name, value in variables.items() if _is_matrix(value)}


def _read_hdf5(path: Path) -> tuple[list[Array], dict[str, Array]]:
    import h5py

    def matrix(stored: Any) -> Array:
        check_limit(stored.size, MOST_VALUES, "values")
        return np.asarray(stored).T  # MATLAB stores columns first

    with h5py.File(path) as file:
        cells: Any = np.ravel(file["groundTruth"]) if "groundTruth" in file else []
        people = [matrix(file[cell]["Segmentation"]) for cell in cells]
        return people, {name: matrix(item) for name, item in file.items() if _is_matrix(item)}


def _is_matrix(value: Any) -> bool:
    shape = getattr(value, "shape", ())
    return len(shape) >= 2 and min(shape) > 1 and value.dtype.kind in "biuf"


SEG = MaskFormat(
    "BSDS", (".seg",), lambda file: Entry(partial(read_seg, file.path)), signs={".seg": b""}
)
MAT = MaskFormat(
    "MATLAB", (".mat",), lambda file: Entry(partial(_read_mat, file.path, file.options.annotator))
)
