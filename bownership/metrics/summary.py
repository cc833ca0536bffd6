"""Pools the scores on single images into accuracies, intervals and calibration."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.core.result import SCENES
from bownership.metrics.accuracy import PRIOR, ModelScore, ScoredImage
from bownership.metrics.resampling import resampled_interval

LONG_UNITS = 30  # among shorter borders, length alone tells most of those that are no occlusion
CONFIDENCE_EDGES = np.linspace(0.5, 1, 11)
Summary = dict[str, Any]


def summarise(scored: Sequence[ScoredImage], digests: Mapping[str, str | None]) -> Summary:
    """The first model's figures, with those of the corner prior and of any other models."""
    first, *others = (
        {
            "model": name,
            **_groups(scored, name),
            "images_with_own_proposals": sum(i.accepted_from == digest for i in scored)
            if digest
            else 0,
        }
        for name, digest in digests.items()
    )
    for other in others:
        other |= change(*([i.scores[each["model"]] for i in scored] for each in (first, other)))
    return {**first, "prior": {"model": PRIOR, **_groups(scored, PRIOR)}, "other_models": others}


def _groups(scored: Sequence[ScoredImage], model: str) -> Summary:
    scenes = {scene: [image for image in scored if image.scene == scene] for scene in SCENES}
    folders = dict.fromkeys(image.folder for image in scored)
    return {
        **figures(scored, model),
        "scenes": {scene: figures(images, model) for scene, images in scenes.items() if images},
        "folders": {f: figures([i for i in scored if i.folder == f], model) for f in folders},
    }


def figures(scored: Sequence[ScoredImage], model: str) -> Summary:
    counts = np.array([image.scores[model].counts for image in scored])
    right_pixels, pixels, correct, borders = counts.sum(axis=0).tolist()
    found = {
        "images": len(scored),
        "borders": borders,
        "correct": correct,
        "border_accuracy": _share(correct, borders),
        "border_interval": _interval(counts[:, 2:]),
        "pixels": pixels,
        "pixel_accuracy": _share(right_pixels, pixels),
        "pixel_interval": _interval(counts[:, :2]),
    }
    if model == PRIOR:
        return found
    count, confidence, right = calibration(scored, model)
    return found | {
        "calibration_error": _share(np.abs(confidence - right).sum(), count.sum()),
        "occlusion_auc": _occlusion_auc(scored, model),
        "long_occlusion_auc": _occlusion_auc(scored, model, LONG_UNITS),
    }


def change(before: Sequence[ModelScore], after: Sequence[ModelScore]) -> Summary:
    """In each accuracy, on the same images. These are resampled in pairs."""
    counts = np.array([[a.counts, b.counts] for a, b in zip(before, after, strict=True)])
    found: Summary = {}
    for measure, both in (("pixel", counts[..., :2]), ("border", counts[..., 2:])):
        both = both[both[:, 0, 1] > 0]
        found[f"{measure}_change"] = _gain(both.sum(axis=0)) if len(both) else None
        found[f"{measure}_change_interval"] = resampled_interval(both, _gain, least=-1)
    return found


def _gain(totals: Array) -> float:
    before, after = totals[:, 0] / totals[:, 1]
    return float(after - before)


def outcomes(scored: Sequence[ScoredImage], model: str) -> list[Array]:
    """Confidence, rightness and length, with a row for each border and labelling."""
    columns = zip(*(image.scores[model].border_outcomes() for image in scored), strict=True)
    return [np.concatenate(column) for column in columns]


def calibration(scored: Sequence[ScoredImage], model: str) -> list[Array]:
    """In each bin of confidence: the borders, their summed confidence, and how many are right."""
    confidence, right, _ = outcomes(scored, model)
    return [
        np.histogram(confidence, CONFIDENCE_EDGES, weights=w)[0]
        for w in (None, confidence, 1.0 * right)
    ]


def _occlusion_auc(scored: Sequence[ScoredImage], model: str, shortest: float = 0) -> float | None:
    pairs = [
        np.array([score.occlusion, score.occludes])[:, score.lengths >= shortest * image.unit]
        for image in scored
        if (score := image.scores[model]).occlusion is not None
    ]
    if not pairs:
        return None
    scores, truth = np.hstack(pairs)
    flat, occluding = np.sort(scores[truth == 0]), scores[truth == 1]
    below = np.searchsorted(flat, occluding, "left") + np.searchsorted(flat, occluding, "right")
    return _share(below.sum() / 2, len(flat) * len(occluding))


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _interval(counts: Array) -> list[float] | None:
    """For the share that the (images, 2) right and labelled counts give, by resampling images."""
    return resampled_interval(counts[counts[:, 1] > 0], lambda total: total[0] / total[1])
