"""The images on which each model does worst, with its errors drawn and named."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bownership import drawing
from bownership.arrays import Array
from bownership.core.reading import counted
from bownership.core.result import Ownership
from bownership.files.markup import data_address
from bownership.geometry.cuts import cut_borders
from bownership.metrics.accuracy import ModelScore, ScoredImage
from bownership.workers import run_all

_MOST_IMAGES, _FEWEST_FOR_A_MODEL = 60, 12
_PICTURE_SIDE = 960
_ERRORS_NAMED = 3
_RIGHT, _WRONG, _DISPUTED = (86, 180, 233), (255, 110, 0), (255, 255, 255)
KEY = {
    "right": _RIGHT,
    "wrong: the true owner is on the side without teeth": _WRONG,
    "the labellings disagree": _DISPUTED,
}


@dataclass(frozen=True)
class Picture:
    name: str
    address: str
    caption: str
    truths: list[str]  # for the longest wrong borders, each in the order of their marks


@dataclass(frozen=True)
class Gallery:
    model: str
    with_errors: int  # images, of which these are the worst
    pictures: list[Picture]


def galleries(scored: Sequence[ScoredImage], models: list[str], jobs: int | None) -> list[Gallery]:
    most, found = max(_FEWEST_FOR_A_MODEL, _MOST_IMAGES // len(models)), []
    for model in models:
        faulty = [image for image in scored if (_verdicts(image.scores[model]) < 0).any()]
        faulty.sort(key=lambda image: np.divide(*image.scores[model].counts[:2]))
        pictures = list(run_all(partial(_picture, model), faulty[:most], jobs))
        found.append(Gallery(model, len(faulty), pictures))
    return found


def _verdicts(score: ModelScore) -> Array:
    """For each border, 1 if most labellings have its owner, -1 if most have the other, or 0."""
    return np.sign(score.votes @ [1, -1]) * np.where(score.first_owns >= 0.5, 1, -1)


def _picture(model: str, scored: ScoredImage) -> Picture:
    image, score = scored.read(), scored.scores[model]
    borders, verdicts = cut_borders(image.borders, score.cuts).borders, _verdicts(score)
    is_labelled, first_owns = score.votes.any(axis=1), score.first_owns >= 0.5
    strokes = [
        drawing.Stroke(
            points if first else points[::-1], (_DISPUTED, _RIGHT, _WRONG)[verdict], shown
        )
        for points, first, verdict, shown in zip(
            borders.polylines(image.in_photo), first_owns, verdicts, is_labelled, strict=True
        )
    ]
    wrong = np.flatnonzero(verdicts < 0)
    worst = wrong[np.argsort(-borders.lengths[wrong], kind="stable")][:_ERRORS_NAMED]
    places, name = (
        image.in_photo(borders.middles()[worst]).tolist(),
        Ownership([], names=image.names).name,
    )
    marks = [drawing.Mark((x, y), str(number), size=2) for number, (x, y) in enumerate(places, 1)]
    truths = [
        "{} is in front of {}".format(*map(name, ids[::-1] if first else ids))
        for ids, first in zip(borders.side_ids[worst].tolist(), first_owns[worst], strict=True)
    ]
    background = image.photo or drawing.shade_regions(image.mask)
    drawn = drawing.draw_overlay(background, image.size, strokes, marks, legend="")
    right, pixels = score.counts[:2]
    labelled = counted(int(is_labelled.sum()), "labelled border")
    caption = f"{right / pixels:.0%} of pixels right; {len(wrong)} of {labelled} wrong"
    return Picture(
        f"{scored.folder}/{scored.name}", data_address(drawn, _PICTURE_SIDE), caption, truths
    )
