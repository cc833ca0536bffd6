"""Imports the label files of DOC and DOOBNet: BSDS ownership and PIOD."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.core.truth_map import from_signs
from bownership.datasets.edge_files import checked_maps, read_edge_file
from bownership.datasets.importer import ImportPlan, files_by_ending
from bownership.datasets.writing import NewSample
from bownership.errors import InputError
from bownership.files.images import read_photo
from bownership.files.matlab import read_matlab
from bownership.files.reading import reading
from bownership.geometry.closing import close_contours
from bownership.geometry.edge_pixels import edge_sides
from bownership.limits import MAX_PIXELS, check_limit


def plan_doc(sources: Sequence[Path]) -> ImportPlan:
    """Search `sources` for label files, and the photo of each."""
    found = files_by_ending(sources, [(".mat", ".h5"), (".jpg",)])
    photos, labels = {path.stem: path for path in found[".jpg"]}, defaultdict(list)
    for path in found[".mat"] or found[".h5"]:  # DOOBNet makes the second from the first
        labels[path.stem].append(path)
    readers = [partial(_read, photos[name], labels[name]) for name in labels if name in photos]
    return ImportPlan(sources[0], readers, len(labels) - len(readers))


def _read(photo: Path, labels: list[Path]) -> NewSample:
    path, *others = labels
    if others:
        raise InputError(f"{path}: has the same name as {others[0]}; give the folder of only one")
    size = read_photo(photo).image.size
    with reading(path, "label file"):
        is_matlab = path.suffix.lower() == ".mat"
        maps = _labellings(read_matlab(path)) if is_matlab else [read_edge_file(path)]
        signs = np.array([edge_sides(edge > 0.5, angle) for edge, angle in maps])
        if signs.shape[:0:-1] != size:
            sizes = "{} x {}, but its photo is {} x {}".format(*signs.shape[:0:-1], *size)
            raise InputError(f"is {sizes}")
    return NewSample(path.stem, photo, close_contours(signs), [*map(from_signs, signs)], [path])


def _labellings(stored: dict[str, Any]) -> list[tuple[Array, Array]]:
    if "gtStruct" in stored:
        cells = stored["gtStruct"]["gt_theta"]
        each = cells if cells.dtype == object else [cells]  # a cell of one is read as its content
        return [checked_maps(*np.moveaxis(maps, 2, 0)) for maps in each]
    if "bndinfo_pascal" not in stored:
        raise InputError("has neither BSDS ownership's gtStruct nor PIOD's bndinfo_pascal")
    piod = stored["bndinfo_pascal"]
    shape = [int(length) for length in piod["imsize"]]
    check_limit(shape[0] * shape[1], MAX_PIXELS, "pixels")
    edge = np.zeros(shape)
    if not piod["ne"]:
        return [(edge, edge)]
    places = np.hstack(np.atleast_1d(piod["edges"]["indices"])).astype(int) - 1
    edge[np.unravel_index(places, shape, order="F")] = 1
    return [checked_maps(edge, piod["OrientMap"])]
