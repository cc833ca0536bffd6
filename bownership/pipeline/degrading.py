"""Repeats an evaluation on photos that are compressed, blurred or noisy."""

import io
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PIL import Image, ImageFilter

from bownership.datasets.label_files import LabelledFolders
from bownership.errors import InputError
from bownership.metrics.accuracy import ScoredImage
from bownership.metrics.ssim import grey, ssim
from bownership.metrics.summary import Summary, change, figures

# Blur and noise are Gaussian, with that standard deviation.
LEVELS = {
    "jpeg": ("JPEG quality {}", (70, 30, 10, 5)),
    "blur": ("blur of {} px", (1, 2, 4, 8)),
    "noise": ("noise of {} levels", (5, 10, 20, 40)),
}


def degrade(kind: str, level: int, photo: Image.Image) -> tuple[Image.Image, float]:
    """The damaged photo, and its SSIM to the original."""
    if kind == "jpeg":
        packed = io.BytesIO()
        photo.save(packed, "JPEG", quality=level)
        damaged = Image.open(packed).convert("RGB")
    elif kind == "blur":
        damaged = photo.filter(ImageFilter.GaussianBlur(level))
    else:
        noise = level * np.random.default_rng(0).standard_normal(
            (photo.height, photo.width, 3), np.float32
        )
        damaged = Image.fromarray(np.clip(np.asarray(photo) + noise + 0.5, 0, 255).astype(np.uint8))
    return damaged, ssim(grey(photo), grey(damaged))


def require_photos(data: LabelledFolders) -> None:
    for folder, samples in data.samples.items():
        if any(sample.photo is None for sample in samples):
            raise InputError(f"{folder}: has no photos, which `degrade=True` needs to damage")


def degraded_figures(
    score_all: Callable[..., list[ScoredImage]], clean: Sequence[ScoredImage], models: Sequence[str]
) -> list[Summary]:
    rows = []
    for kind, (name, levels) in LEVELS.items():
        for level in levels:
            scored = score_all(alter=partial(degrade, kind, level))
            about = {"damage": kind, "level": level, "name": name.format(level)}
            about["ssim"] = float(np.mean([image.quality for image in scored]))
            for model in models:
                found = figures(scored, model)
                accuracies = {key: found[key] for key in ("pixel_accuracy", "border_accuracy")}
                scores = ([image.scores[model] for image in run] for run in (clean, scored))
                rows.append({"model": model, **about, **accuracies, **change(*scores)})
    return rows
