"""The evaluation as one page."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bownership.metrics.accuracy import ScoredImage
from bownership.metrics.summary import Summary, calibration, outcomes
from bownership.reports import accuracy_table as table
from bownership.reports import gallery
from bownership.reports.charts import Estimate, interval_chart, line_chart
from bownership.reports.pages import render_page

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
        damage=table.damage_tables(summary) if "degraded" in summary else [],
        damage_note=table.DAMAGE_NOTE,
        key=gallery.KEY,
        galleries=gallery.galleries(scored, models, jobs),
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


def degradation_chart(summary: Summary) -> str:
    series: dict[str, dict[str, Estimate]] = defaultdict(dict)
    for row in summary["degraded"]:
        low, high = row["pixel_change_interval"] or [row["pixel_change"]] * 2
        series[row["model"]][row["name"]] = 100 * row["pixel_change"], 100 * low, 100 * high
    return interval_chart(series, "Change in pixels right, points")
