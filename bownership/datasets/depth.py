"""Imports owners from depth and disparity maps."""

from functools import partial
from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.core.reading import MaskOptions
from bownership.core.truth_map import draw_truth_map
from bownership.datasets.depth_jumps import depth_jumps
from bownership.datasets.importer import ImportPlan
from bownership.datasets.layout import DataFolder
from bownership.datasets.listing import list_folder
from bownership.datasets.samples import Sample
from bownership.datasets.writing import NewSample
from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES, open_raster
from bownership.files.paths import files_under, name_key
from bownership.files.reading import reading
from bownership.files.unread import UNREAD_ENDINGS
from bownership.geometry.sizes import same_aspect
from bownership.limits import MAX_PIXELS, check_limit
from bownership.masks.folders import split_name

# Best first. One that cannot be read is named, and not passed over.
_ENDINGS = (".npy", ".pfm", ".tif", ".tiff", ".png", *sorted(IMAGE_SUFFIXES), *UNREAD_ENDINGS)


def read_log_depth(path: Path, disparity: bool) -> Array:
    """(H, W) log depth, with NaN where the file has zero, a negative number or no number."""
    with reading(path, "depth map"):
        if path.suffix.lower() == ".npy":
            values = np.load(path, mmap_mode="r", allow_pickle=False).squeeze()
        else:
            values = np.asarray(open_raster(path)[0])
        if values.ndim == 3 and (values[..., :3] == values[..., :1]).all():
            values = values[..., 0]
        if values.ndim != 2:
            raise InputError("needs one number for each pixel; a coloured picture of depth has not")
        check_limit(values.size, MAX_PIXELS, "pixels")
        known = np.isfinite(values) & (values > 0)
        logs = np.log(np.where(known, values, np.nan).astype(np.float32))
    return np.asarray(-logs if disparity else logs)


def plan_depth(
    folder: Path,
    masks: Path | None,
    depth: Path | None,
    disparity: bool,
    jump: float,
    options: MaskOptions,
) -> ImportPlan:
    """Derive owners from the maps in `depth`, or else in the folder's `depth/` or `disparity/`."""
    if depth is None:
        layout = DataFolder(folder)
        disparity = disparity or not layout.depth.is_dir()
        depth = layout.disparity if layout.disparity.is_dir() and disparity else layout.depth
    samples = list_folder(folder, masks, options, [depth]).samples
    if not depth.is_dir():
        raise InputError(f"{depth}: no such folder of depth maps")
    found = [(*split_name(name), name) for name in files_under(depth)]
    ranked = sorted((f for f in found if f[1] in _ENDINGS), key=lambda f: -_ENDINGS.index(f[1]))
    maps = {name_key(stem): depth / name for stem, _, name in ranked}
    readers = [
        partial(_read, sample, maps[name_key(sample.name)], disparity, jump)
        for sample in samples
        if name_key(sample.name) in maps
    ]
    return ImportPlan(depth, readers, len(samples) - len(readers))


def _read(sample: Sample, path: Path, disparity: bool, jump: float) -> NewSample:
    image, log_depth = sample.read(), read_log_depth(path, disparity)
    if not same_aspect(log_depth.shape, image.size):
        sizes = "{} x {}, which does not fit its image, {} x {}"
        raise InputError(f"{path}: is " + sizes.format(*log_depth.shape[::-1], *image.size))
    borders = image.borders
    truths = (
        [draw_truth_map(borders, *depth_jumps(borders, log_depth, jump))] if len(borders) else []
    )
    return NewSample(
        sample.name, sample.photo, image.mask, truths, [path, *sample.files()], image.reading
    )
