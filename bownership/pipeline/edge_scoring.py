"""Compares the edges that methods find in photos alone with the labels, one image at a time."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.core.edge_map import EdgeMap
from bownership.core.labelling import Labelling
from bownership.core.result import Ownership
from bownership.core.truth_map import GROUND, OWNER, open_truth_map
from bownership.datasets.edge_files import checked_maps, read_edge_file
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.predictions import PredictionFolder
from bownership.datasets.samples import Sample
from bownership.datasets.tables import NOT_LABELS
from bownership.datasets.truth import is_truth, read_truth
from bownership.detectors.base import EdgeModel
from bownership.errors import InputError, warn_unused
from bownership.files.images import read_photo
from bownership.files.reading import naming
from bownership.metrics.edge_matching import TrueEdges, count_matches
from bownership.models.base import Model
from bownership.pipeline.edges import edges
from bownership.pipeline.export import to_array
from bownership.pipeline.label import label
from bownership.pipeline.methods import Method, jobs_for
from bownership.workers import Progress, run_all


def score_edges(
    data: LabelledFolders, methods: Mapping[str, Method], jobs: int | None, progress: Progress
) -> dict[str, Array]:
    """By method, the (images, thresholds, 6) counts."""
    samples = [sample for listed in data.samples.values() for sample in listed]
    work = partial(_score_image, list(methods.values()))
    scored = run_all(work, samples, jobs_for(methods, jobs), progress, "Evaluating")
    if not (tables := [each for each in scored if each is not None]):
        raise InputError(
            f"{next(iter(data.samples))}: no border has a label with an owner; {NOT_LABELS}"
        )
    return dict(zip(methods, np.stack(tables, axis=1), strict=True))


def _score_image(methods: list[Method], sample: Sample) -> Array | None:
    signs = _true_signs(sample)
    if not signs:
        return None
    truths, shape, tables = list(map(TrueEdges.of, signs)), signs[0].shape, []
    for method in methods:
        file = method.file_for(sample) if isinstance(method, PredictionFolder) else None
        with naming(file or sample.photo or Path(sample.name)):
            edge, orientation = _maps(method, sample, file) or np.zeros((2, *shape))
            if other := next((each.shape for each in signs if each.shape != edge.shape), None):
                sizes = "{1} x {0}, but the labels are {3} x {2}".format(*edge.shape, *other)
                raise InputError(f"has edges of {sizes}")
        tables.append(count_matches(edge, orientation, truths))
    return np.array(tables)


def _maps(method: Method, sample: Sample, file: Path | None) -> tuple[Array, Array] | None:
    found: object
    if isinstance(method, PredictionFolder):
        if file is None:
            return None
        found = read_edge_file(file) if method.has_edges else file
    elif isinstance(method, EdgeModel):
        found = edges(sample.require_photo(), method)
    elif isinstance(method, Model):
        found = label(sample.require_photo(), None, method)
    else:
        found = method(read_photo(sample.require_photo()).image)
    if isinstance(found, EdgeMap):
        return found.edge, found.orientation
    if isinstance(found, Ownership | Path):
        found = to_array(found, "orientation")
    if not isinstance(found, tuple | list | np.ndarray) or len(found) != 2:
        raise InputError("the function must give an EdgeMap, an Ownership, or (edge, orientation)")
    return checked_maps(*found)


def _true_signs(sample: Sample) -> list[Array]:
    """For each labelling, 1 on the owner's side and -1 on the other. Maps alone need no mask."""
    if not (sample.annotations or sample.owner_rows):
        maps = (open_truth_map(path) for path in sample.truth_maps if is_truth(path, warn_unused))
        return [(each == OWNER).astype(np.int8) - (each == GROUND) for each in maps]
    image = sample.read()
    owned = (each.select(each.occludes) for each in read_truth(sample, image).labellings)
    return [_signs(each, image.mask) for each in owned if len(each.front)]


def _signs(labelling: Labelling, mask: Array) -> Array:
    signs, pixels = np.zeros(mask.shape, np.int8), labelling.points[:, ::-1].astype(int)
    for step in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        beside = np.clip(pixels + step, 0, np.subtract(mask.shape, 1))
        signs[*beside[mask[*beside.T] == labelling.back].T] = -1
    signs[*pixels.T] = 1
    return signs
