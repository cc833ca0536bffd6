"""The evaluation as one page."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from bownership import drawing
from bownership.files.markup import data_address
from bownership.geometry.cuts import cut_borders
from bownership.metrics.accuracy import ScoredImage
from bownership.metrics.summary import Summary, calibration, outcomes
from bownership.reports import accuracy_table as table
from bownership.reports.charts import line_chart
from bownership.reports.pages import render_page
from bownership.workers import run_all

GALLERY_IMAGES = 60
RIGHT, WRONG, DISPUTED = (86, 180, 233), (255, 110, 0), (255, 255, 255)
_LENGTH_EDGES = np.array([1, 10, 20, 40, 80, 160, 320, np.inf])
_FEWEST_IN_BIN = 5


def evaluation_page(summary: Summary, scored: Sequence[ScoredImage], jobs: int | None) -> bytes:
    everyone = table.all_models(summary)
    models = [figures["model"] for figures in everyone[:-1]]
    return render_page(
        "evaluation.html",
        summary=summary,
        side_by_side=_side_by_side(everyone),
        columns=table.COLUMNS,
        details=[(each["model"], table.rows(each), table.notes(each)) for each in everyone],
        calibration=_calibration(scored, models),
        by_length=_by_length(scored, models),
        degradation="degraded" in summary and degradation_chart(summary),
        key={"right": RIGHT, "wrong": WRONG, "the labellings disagree": DISPUTED},
        gallery=_gallery(scored, models[0], jobs),
    )


def _side_by_side(everyone: list[Summary]) -> list[list[str]]:
    """A header, and then a row for each group of images."""
    groups = zip(*map(table.rows, everyone), strict=True)
    return [
        ["% of borders / % of pixels", *(figures["model"] for figures in everyone)],
        *([rows[0][0], *(f"{row[3]} / {row[5]}" for row in rows)] for rows in groups),
    ]


def _calibration(scored: Sequence[ScoredImage], models: list[str]) -> str:
    lines = {
        model: [
            (100 * said / count, 100 * right / count)
            for count, said, right in zip(*calibration(scored, model), strict=True)
            if count >= _FEWEST_IN_BIN
        ]
        for model in models
    }
    return line_chart(
        lines, "Stated probability, %", "Borders right, %", guide=[(50, 50), (100, 100)]
    )


def _by_length(scored: Sequence[ScoredImage], models: list[str]) -> str:
    lines = {}
    for model in models:
        _, right, length = outcomes(scored, model)
        bins = [
            np.digitize(length, _LENGTH_EDGES) == number for number in range(len(_LENGTH_EDGES))
        ]
        filled = (rows for rows in bins if rows.sum() >= _FEWEST_IN_BIN)
        lines[model] = [
            (float(np.median(length[rows])), 100 * right[rows].mean()) for rows in filled
        ]
    return line_chart(lines, "Border length, pixels", "Borders right, %", log_x=True)


def _gallery(scored: Sequence[ScoredImage], model: str, jobs: int | None) -> list[tuple[str, ...]]:
    labelled = [image for image in scored if image.scores[model].counts[1]]
    worst = sorted(labelled, key=lambda image: np.divide(*image.scores[model].counts[:2]))
    return list(run_all(partial(_picture, model), worst[:GALLERY_IMAGES], jobs))


def _picture(model: str, scored: ScoredImage) -> tuple[str, ...]:
    """The image's name, its picture's address, and a caption."""
    image, score = scored.read(), scored.scores[model]
    strokes, borders = [], cut_borders(image.borders, score.cuts).borders
    for points, first_owns, votes in zip(
        borders.polylines(image.in_photo), score.first_owns, score.votes, strict=True
    ):
        agree, disagree = votes if first_owns >= 0.5 else votes[::-1]
        colour = RIGHT if agree > disagree else WRONG if agree < disagree else DISPUTED
        strokes.append(
            drawing.Stroke(points if first_owns >= 0.5 else points[::-1], colour, votes.any())
        )
    background = image.photo or drawing.shade_regions(image.mask)
    drawn = drawing.draw_overlay(background, image.size, strokes, legend="")
    right, pixels, correct, pairs = score.counts
    caption = f"{right / pixels:.0%} of pixels, {correct} of {pairs} borders"
    return scored.name, data_address(drawn, 800), caption


def degradation_chart(summary: Summary) -> str:
    lines = {
        f"{clean['model']}, {kind}": [(1.0, 100 * clean["pixel_accuracy"])]
        + [
            (row["ssim"], 100 * row["pixel_accuracy"])
            for row in summary["degraded"]
            if (row["model"], row["damage"]) == (clean["model"], kind)
        ]
        for clean in (summary, *summary["other_models"])
        for kind in dict.fromkeys(row["damage"] for row in summary["degraded"])
    }
    return line_chart(lines, "Mean SSIM to the original photo", "Pixels right, %")
