"""Compares models' owners with the labels, one image at a time."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core import ownership_file
from bownership.core.image import SegmentedImage
from bownership.core.labelling import nearest_sides
from bownership.core.matching import mask_has_changed, match_borders
from bownership.core.reading import SEGMENTED
from bownership.core.result import Ownership
from bownership.core.targets import find_targets
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.predictions import PredictionFolder
from bownership.datasets.samples import Sample
from bownership.datasets.tables import NOT_LABELS
from bownership.datasets.truth import Truth, read_truth
from bownership.errors import InputError
from bownership.geometry.borders import Borders
from bownership.geometry.corners import corner_prior, find_ls, find_ts
from bownership.geometry.cuts import NO_CUTS, cut_borders
from bownership.metrics.accuracy import PRIOR, SHORTEST_PAIR, ModelScore, ScoredImage, count_right
from bownership.models.base import Model
from bownership.models.prediction import Owners
from bownership.pipeline.methods import Method, jobs_for
from bownership.workers import Progress, no_progress, run_all

# Gives the photo that the models see in place of the real one, and its quality from 0 to 1.
Alteration = Callable[[Image.Image], tuple[Image.Image | None, float]]
type Answer = tuple[Owners, Array]  # with the parts that it gives no owner, which count as wrong


def score_folders(
    data: LabelledFolders,
    models: Mapping[str, Method],
    *,
    complete: bool = False,
    alter: Alteration | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[ScoredImage]:
    tasks = [(str(folder), s) for folder, samples in data.samples.items() for s in samples]
    jobs = jobs_for(models, jobs)
    work = partial(_read_and_score, dict(models), complete, alter)
    scored = [image for image in run_all(work, tasks, jobs, progress, "Evaluating") if image]
    for folder in data.samples:
        if not any(i.folder == str(folder) and i.scores[PRIOR].counts[1] for i in scored):
            raise InputError(f"{folder}: no border has a label with an owner; {NOT_LABELS}")
    return scored


def without_photo(photo: Image.Image) -> tuple[None, float]:
    return None, 0.0


def _read_and_score(
    models: dict[str, Method], complete: bool, alter: Alteration | None, task: tuple[str, Sample]
) -> ScoredImage | None:
    folder, sample = task
    image = sample.read()
    truth = read_truth(sample, image)
    if not truth.labellings or not len(image.borders):
        return None
    return score_image(models, folder, sample, image, truth, complete, alter)


def score_image(
    models: Mapping[str, Method],
    folder: str,
    sample: Sample,
    image: SegmentedImage,
    truth: Truth,
    complete: bool,
    alter: Alteration | None = None,
) -> ScoredImage:
    photo, quality = alter(image.photo) if alter and image.photo else (image.photo, 1.0)
    answers = {
        name: each
        if isinstance(each, Model)
        else _answer(each, sample, replace(image, photo=photo))
        for name, each in models.items()
    }
    return ScoredImage(
        name=sample.name,
        read=sample.read,
        folder=folder,
        scene=truth.scene,
        scores=_scores(answers, image.borders, photo, truth, complete),
        unit=image.borders.regions.unit,
        accepted_from=truth.accepted_from,
        quality=quality,
        reading=image.reading,
    )


def _answer(method: Method, sample: Sample, image: SegmentedImage) -> Answer:
    """Someone else's owners, laid on the image's borders."""
    result = None
    if isinstance(method, PredictionFolder):
        result = ownership_file.load(file) if (file := method.file_for(sample)) else Ownership([])
    elif callable(method):
        result = method(image.photo, image.mask.copy())
    if not isinstance(result, Ownership):
        raise InputError("the function must give an Ownership; for edges, add `photo_alone=True`")
    if result.reading and result.reading.kind == SEGMENTED and mask_has_changed(result, image):
        raise InputError(f"{sample.name}: was predicted on other regions; add `photo_alone=True`")
    found = match_borders(result, image)
    sureness = np.array([max(e.probability, 0.5 + 1e-6) if e else 0.5 for e in found.entries])
    occlusion = [entry.occlusion if entry else 0 for entry in found.entries]
    owners = Owners(
        found.parts,
        np.where(found.side, 1 - sureness, sureness),
        None if None in occlusion or not result.borders else np.array(occlusion),
    )
    return owners, ~found.in_front().reshape(-1, 2).any(axis=1)


def _scores(
    models: Mapping[str, Model | Answer],
    borders: Borders,
    photo: Image.Image | None,
    truth: Truth,
    complete: bool,
) -> dict[str, ModelScore]:
    """And the corner prior."""
    owned = [labelling.select(labelling.occludes) for labelling in truth.labellings]

    @cache  # most models split no border of most images
    def truth_of(cuts: tuple[int, ...]) -> tuple[list[Array], Array, Array, Array]:
        parts = cut_borders(borders, np.array(cuts, int)).borders
        sides = [nearest_sides(parts, labelling) for labelling in owned]
        targets = find_targets(parts, truth.labellings, complete)
        agreed = (targets.occlusion_weight > 0) & (np.abs(targets.occludes - 0.5) > 0.25)
        votes = np.sum([_whole_border_votes(parts, side) for side in sides], axis=0)
        return sides, votes, parts.lengths, np.where(agreed, targets.occludes > 0.5, -1)

    def score(owners: Owners, silent: Array | bool = False) -> ModelScore:
        cuts, first_owns = owners.parts.cuts, owners.first_owns
        sides, votes, *known = truth_of(tuple(cuts.tolist()))
        chosen = np.column_stack([first_owns >= 0.5, first_owns < 0.5])
        chosen &= ~np.reshape(silent, (-1, 1))
        right = [chosen.ravel()[side] & (side >= 0) for side in sides]
        counts = np.sum(list(map(count_right, owned, right, strict=True)), axis=0)
        return ModelScore(
            counts, cuts, first_owns, owners.occlusion, votes * chosen.any(axis=1)[:, None], *known
        )

    scores = {
        name: score(each.predict(borders, photo).decode())
        if isinstance(each, Model)
        else score(*each)
        for name, each in models.items()
    }
    prior = corner_prior(borders, find_ts(borders), find_ls(borders))
    scores[PRIOR] = score(Owners(cut_borders(borders, NO_CUTS), (prior + 1) / 2, None), prior == 0)
    return scores


def _whole_border_votes(borders: Borders, sides: Array) -> Array:
    pixels = np.bincount(sides[sides >= 0], minlength=2 * len(borders)).reshape(-1, 2)
    return np.asarray((pixels > pixels[:, ::-1]) & (pixels >= SHORTEST_PAIR))
