"""Compares models' owners with the labels, one image at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.formats.data_folder import Sample, list_labelled
from bownership.formats.truth import read_truth
from bownership.geometry.borders import Borders
from bownership.geometry.corners import corner_prior, find_ls, find_ts
from bownership.labels import Labelling, nearest_sides
from bownership.models.base import Model
from bownership.models.targets import find_targets
from bownership.parallel import Progress, no_progress, run_all

PRIOR = "corner prior"
SHORTEST_PAIR = 5  # labelled pixels; a shorter pair counts only towards pixel accuracy

# Gives the photo that the models see in place of the real one, and its quality from 0 to 1.
Alteration = Callable[[Image.Image], tuple[Image.Image | None, float]]


@dataclass(frozen=True)
class Verdict:
    """One model on one image."""

    counts: Array  # right pixels, labelled pixels, right pairs, labelled pairs
    first_owns: Array  # (B,)
    occlusion: Array | None  # (B,)


@dataclass(frozen=True)
class Judged:
    sample: Sample
    folder: str
    scene: str | None
    verdicts: dict[str, Verdict]  # by model, and for the corner prior
    votes: Array  # (B, 2) how many labellings give each side as the owner
    lengths: Array  # (B,) in the mask's pixels
    occludes: Array  # (B,) 1 or 0 where all labellings agree that it does or does not, else -1
    accepted_from: str | None
    quality: float

    def border_outcomes(self, model: str) -> tuple[Array, Array, Array]:
        """For each border and labelling: the model's confidence, if it is right, and the length."""
        border, side = np.divmod(np.repeat(np.arange(self.votes.size), self.votes.ravel()), 2)
        first_owns = self.verdicts[model].first_owns[border]
        return (
            np.maximum(first_owns, 1 - first_owns),
            (first_owns < 0.5) == side,
            self.lengths[border],
        )


def judge_folders(
    folders: Sequence[Path],
    models: Mapping[str, Model],
    *,
    masks: Path | None = None,
    owners: Path | None = None,
    complete: bool = False,
    alter: Alteration | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Judged]:
    tasks = [(str(folder), s) for folder in folders for s in list_labelled(folder, masks, owners)]
    if any(model.kind == "deep" for model in models.values()):
        jobs = 1  # PyTorch already uses every core, and does not survive a fork
    work = partial(_judge, dict(models), complete, alter)
    judged = [image for image in run_all(work, tasks, jobs, progress, "Evaluating") if image]
    for folder in folders:
        if not any(i.folder == str(folder) and i.verdicts[PRIOR].counts[1] for i in judged):
            raise InputError(
                f"{folder}: no border has an owner that is given, accepted or corrected"
            )
    return judged


def without_photo(photo: Image.Image) -> tuple[None, float]:
    return None, 0.0


def count_right(labelling: Labelling, right: Array) -> Array:
    """A pair is right if more than half of its labelled pixels are."""
    ids = np.sort(np.column_stack([labelling.front, labelling.back]), axis=1)
    low, high = np.unique(ids, return_inverse=True)[1].reshape(-1, 2).T
    pair = np.unique(low * ids.size + high, return_inverse=True)[1]
    total = np.bincount(pair)
    wins = (2 * np.bincount(pair, right) > total)[total >= SHORTEST_PAIR]
    return np.array([right.sum(), len(right), wins.sum(), len(wins)])


def _judge(
    models: dict[str, Model], complete: bool, alter: Alteration | None, task: tuple[str, Sample]
) -> Judged | None:
    folder, sample = task
    scene = sample.read()
    truth, borders = read_truth(sample, scene), scene.borders
    if not truth.labellings or not len(borders):
        return None
    owned = [labelling.select(labelling.occludes) for labelling in truth.labellings]
    sides = [nearest_sides(borders, labelling) for labelling in owned]

    def verdict(
        first_owns: Array, occlusion: Array | None, silent: Array | bool = False
    ) -> Verdict:
        chosen = np.column_stack([first_owns >= 0.5, first_owns < 0.5]) & ~np.reshape(
            silent, (-1, 1)
        )
        right = [chosen.ravel()[side] & (side >= 0) for side in sides]
        return Verdict(np.sum(list(map(count_right, owned, right)), axis=0), first_owns, occlusion)

    photo, quality = alter(scene.photo) if alter and scene.photo else (scene.photo, 1.0)
    readings = {name: model.read(borders, photo) for name, model in models.items()}
    verdicts = {name: verdict(r.first_owns(), r.occlusion) for name, r in readings.items()}
    prior = corner_prior(borders, find_ts(borders), find_ls(borders))
    verdicts[PRIOR] = verdict((prior + 1) / 2, None, silent=prior == 0)
    targets = find_targets(borders, truth.labellings, complete)
    agreed = (targets.occlusion_weight > 0) & (np.abs(targets.occludes - 0.5) > 0.25)
    return Judged(
        sample=sample,
        folder=folder,
        scene=truth.scene,
        verdicts=verdicts,
        votes=np.sum([_whole_border_votes(borders, side) for side in sides], axis=0),
        lengths=borders.lengths,
        occludes=np.where(agreed, targets.occludes > 0.5, -1),
        accepted_from=truth.accepted_from,
        quality=quality,
    )


def _whole_border_votes(borders: Borders, sides: Array) -> Array:
    pixels = np.bincount(sides[sides >= 0], minlength=2 * len(borders)).reshape(-1, 2)
    return np.asarray((pixels > pixels[:, ::-1]) & (pixels >= SHORTEST_PAIR))
