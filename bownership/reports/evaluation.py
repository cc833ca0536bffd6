"""The evaluation as one page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from bownership import drawing
from bownership.files.atomic import write_bytes
from bownership.files.markup import data_address
from bownership.metrics.accuracy import ScoredImage
from bownership.metrics.summary import Summary, calibration, outcomes
from bownership.reports import accuracy_table as table
from bownership.reports import page
from bownership.reports.charts import line_chart
from bownership.workers import run_all

GALLERY_IMAGES = 60
RIGHT, WRONG, DISPUTED = (86, 180, 233), (255, 110, 0), (255, 255, 255)
_LENGTH_EDGES = np.array([1, 10, 20, 40, 80, 160, 320, np.inf])
_FEWEST_IN_BIN = 5


def write_report(
    folder: Path, summary: Summary, scored: Sequence[ScoredImage], jobs: int | None
) -> Path:
    everyone = table.all_models(summary)
    models = [figures["model"] for figures in everyone[:-1]]
    sections = [
        page.paragraph(f"{summary['images']} images from {', '.join(summary['folders'])}."),
        page.heading("Models side by side"),
        _side_by_side(everyone),
        page.heading("Indoor and outdoor"),
        page.paragraph(
            "A border here is a pair of regions, counted once for each labelling, and correct if "
            "most of its labelled pixels are. Intervals come from resampling images."
        ),
        *map(_details, everyone),
        page.heading("Calibration and border length"),
        page.group([_calibration(scored, models), _by_length(scored, models)]),
    ]
    if "degraded" in summary:
        sections += [page.heading("Accuracy against picture quality"), degradation_chart(summary)]
    sections += _gallery(scored, models[0], jobs)
    write_bytes(folder / "index.html", page.page("Border ownership: evaluation", sections))
    return folder / "index.html"


def _side_by_side(everyone: list[Summary]) -> str:
    by_model = [table.rows(figures) for figures in everyone]
    header = ["% of borders / % of pixels", *(figures["model"] for figures in everyone)]
    groups = zip(*by_model, strict=True)
    return page.table(
        header, ([rows[0][0], *(f"{r[3]} / {r[5]}" for r in rows)] for rows in groups)
    )


def _details(figures: Summary) -> str:
    notes = " ".join(table.notes(figures))
    return (
        page.heading(figures["model"], 3)
        + page.table(table.COLUMNS, table.rows(figures))
        + page.paragraph(notes)
    )


def _calibration(scored: Sequence[ScoredImage], models: list[str]) -> str:
    lines = {
        model: [
            (100 * said / count, 100 * right / count)
            for count, said, right in zip(*calibration(scored, model), strict=True)
            if count >= _FEWEST_IN_BIN
        ]
        for model in models
    }
    chart = line_chart(
        lines, "Stated probability, %", "Borders right, %", guide=[(50, 50), (100, 100)]
    )
    return page.figure(chart, "A calibrated model follows the dashed line.")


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
    chart = line_chart(lines, "Border length, pixels", "Borders right, %", log_x=True)
    return page.figure(chart, "Accuracy by border length.")


def _gallery(scored: Sequence[ScoredImage], model: str, jobs: int | None) -> list[str]:
    labelled = [image for image in scored if image.scores[model].counts[1]]
    worst = sorted(labelled, key=lambda image: np.divide(*image.scores[model].counts[:2]))[
        :GALLERY_IMAGES
    ]
    key = zip((RIGHT, WRONG, DISPUTED), ("right", "wrong", "the labellings disagree"), strict=True)
    legend = " &emsp; ".join(page.swatch(colour) + meaning for colour, meaning in key)
    return [
        page.heading(f"The {len(worst)} worst images for {model}"),
        f"<p>{legend} &emsp; A bare line has no label. The teeth lie on the model's owner.</p>",
        page.group(run_all(partial(_picture, model), worst, jobs), "gallery"),
    ]


def _picture(model: str, scored: ScoredImage) -> str:
    image, score = scored.read(), scored.scores[model]
    strokes = []
    for points, first_owns, votes in zip(
        image.borders.polylines(image.in_photo), score.first_owns, scored.votes, strict=True
    ):
        agree, disagree = votes if first_owns >= 0.5 else votes[::-1]
        colour = RIGHT if agree > disagree else WRONG if agree < disagree else DISPUTED
        strokes.append(
            drawing.Stroke(points if first_owns >= 0.5 else points[::-1], colour, votes.any())
        )
    background = image.photo or drawing.shade_regions(image.mask)
    drawn = drawing.draw_overlay(background, image.size, strokes, legend="")
    right, pixels, correct, borders = score.counts
    caption = f"{scored.name}: {right / pixels:.0%} of pixels, {correct} of {borders} borders"
    return page.figure(page.picture(data_address(drawn, 800), scored.name), caption)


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
