"""Berkeley's `.fg` files."""

from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.core.truth_map import GROUND, OWNER
from bownership.errors import InputError
from bownership.files.reading import reading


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
    return np.select([signs == 1, signs == -1], [OWNER, GROUND]).astype(np.uint8)
