"""Repeats an evaluation on photos that are compressed, blurred or noisy."""

import io
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PIL import Image, ImageFilter

from bownership.evaluation.judging import Judged
from bownership.evaluation.summary import Summary, figures
from bownership.formats.charts import line_chart
from bownership.quality.measures import grey, ssim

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


def degraded_figures(judge: Callable[..., list[Judged]], models: Sequence[str]) -> list[Summary]:
    rows = []
    for kind, levels in LEVELS.items():
        for level in levels:
            judged = judge(alter=partial(degrade, kind, level))
            quality = round(float(np.mean([image.quality for image in judged])), 4)
            for model in models:
                found = figures(judged, model)
                accuracies = {name: found[name] for name in ("pixel_accuracy", "border_accuracy")}
                rows.append(
                    {"model": model, "damage": kind, "level": level, "ssim": quality, **accuracies}
                )
    return rows


def degradation_chart(summary: Summary) -> str:
    lines = {
        f"{clean['model']}, {kind}": [(1.0, 100 * clean["pixel_accuracy"])]
        + [
            (row["ssim"], 100 * row["pixel_accuracy"])
            for row in summary["degraded"]
            if (row["model"], row["damage"]) == (clean["model"], kind)
        ]
        for clean in (summary, *summary["other_models"])
        for kind in LEVELS
    }
    return line_chart(lines, "Mean SSIM to the original photo", "Pixels right, %")
