"""Repeats an evaluation on photos that are compressed, blurred or noisy."""

import io
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PIL import Image, ImageFilter

from bownership.metrics.accuracy import ScoredImage
from bownership.metrics.ssim import grey, ssim
from bownership.metrics.summary import Summary, figures

# JPEG quality; the blur's standard deviation in pixels; the noise's in grey levels.
LEVELS = {"jpeg": (70, 30, 10, 5), "blur": (1, 2, 4, 8), "noise": (5, 10, 20, 40)}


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


def degraded_figures(
    score_all: Callable[..., list[ScoredImage]], models: Sequence[str]
) -> list[Summary]:
    rows = []
    for kind, levels in LEVELS.items():
        for level in levels:
            scored = score_all(alter=partial(degrade, kind, level))
            quality = round(float(np.mean([image.quality for image in scored])), 4)
            for model in models:
                found = figures(scored, model)
                accuracies = {name: found[name] for name in ("pixel_accuracy", "border_accuracy")}
                rows.append(
                    {"model": model, "damage": kind, "level": level, "ssim": quality, **accuracies}
                )
    return rows
