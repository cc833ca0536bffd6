"""Reads anyone's edge and angle maps."""

from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import as_array
from bownership.files.matlab import read_matlab
from bownership.files.reading import reading
from bownership.limits import MAX_PIXELS, check_limit

EDGE_ENDINGS = (".npz", ".h5", ".hdf5", ".mat")
_MOST_BYTES = 16 * MAX_PIXELS
_OVERSHOOT = 1.01  # that resizing leaves


def read_edge_file(path: Path) -> tuple[Array, Array]:
    import h5py  # slow to import

    with reading(path, "edge map"):
        if path.suffix.lower() == ".npz":
            with ZipFile(path) as archive:
                check_limit(
                    sum(each.file_size for each in archive.infolist()), _MOST_BYTES, "bytes"
                )
            with np.load(path, allow_pickle=False) as stored:
                return checked_maps(*_maps_in(stored))
        if not h5py.is_hdf5(path):
            return checked_maps(*_maps_in(read_matlab(path)))
        with h5py.File(path) as stored:
            maps = _maps_in(stored)
            check_limit(max(each.size for each in maps), MAX_PIXELS, "pixels")
            is_matlabs = path.suffix.lower() == ".mat"  # which stores columns first
            return checked_maps(*(np.asarray(each).T if is_matlabs else each for each in maps))


def checked_maps(edge: Any, orientation: Any) -> tuple[Array, Array]:
    edge, orientation = (np.squeeze(as_array(each)) for each in (edge, orientation))
    if edge.ndim != 2 or edge.shape != orientation.shape:
        shapes = f"{edge.shape} and {orientation.shape}"
        raise InputError(f"needs an edge and an orientation of one (H, W) shape, not {shapes}")
    if edge.dtype == np.uint8 and edge.max() > 1:
        edge = edge / 255
    if not (edge.min() >= 1 - _OVERSHOOT and edge.max() <= _OVERSHOOT):
        raise InputError(f"has edges from {edge.min():g} to {edge.max():g}, and not from 0 to 1")
    return edge, np.nan_to_num(orientation)


def _maps_in(stored: Any) -> tuple[Any, Any]:
    stored = stored.get("edge_ori", stored)  # DOOBNet's
    if "label" in stored:  # DOC's, which is (1, 2, H, W)
        check_limit(stored["label"].size, 2 * MAX_PIXELS, "values")
        edge, orientation = np.squeeze(stored["label"])
        return edge, orientation
    angle = next((name for name in ("orientation", "ori") if name in stored), None)
    if angle is None or "edge" not in stored:
        raise InputError(
            "needs 'edge' and 'orientation', or DOOBNet's 'edge_ori', or DOC's 'label'"
        )
    return stored["edge"], stored[angle]
