"""Reads MATLAB's files from before version 7.3, which is HDF5."""

from pathlib import Path
from typing import Any

import numpy as np

from bownership.limits import MAX_PIXELS, check_limit

MOST_VALUES = 2 * MAX_PIXELS


def read_matlab(path: Path) -> dict[str, Any]:
    """Its variables, with structs as dictionaries, and a cell of one as its content."""
    from scipy.io import loadmat, whosmat  # slow to import
    from scipy.io.matlab import MatReadError

    try:
        for _, shape, _ in whosmat(path):
            check_limit(int(np.prod(shape, dtype=float)), MOST_VALUES, "values")
        return dict(loadmat(path, simplify_cells=True))
    except MatReadError as error:
        raise ValueError(str(error)) from error
