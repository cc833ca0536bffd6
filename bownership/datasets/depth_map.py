"""Depth and disparity maps."""

from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import open_image
from bownership.files.reading import reading
from bownership.limits import MAX_PIXELS, check_limit


def read_log_depth(path: Path, disparity: bool) -> Array:
    """(H, W) log depth, with NaN where the file has zero, a negative number or no number."""
    with reading(path, "depth map"):
        if path.suffix.lower() == ".npy":
            values = np.load(path, mmap_mode="r", allow_pickle=False).squeeze()
        else:
            values = np.asarray(open_image(path)[0])
        if values.ndim == 3 and (values[..., :3] == values[..., :1]).all():
            values = values[..., 0]
        if values.ndim != 2:
            raise InputError("needs one number for each pixel; a coloured picture of depth has not")
        check_limit(values.size, MAX_PIXELS, "pixels")
        known = np.isfinite(values) & (values > 0)
        logs = np.log(np.where(known, values, np.nan).astype(np.float32))
    return np.asarray(-logs if disparity else logs)
