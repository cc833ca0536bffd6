"""Scores of edge maps: as text, as curves, and as a page."""

from itertools import cycle

import numpy as np

from bownership.metrics.edge_summary import MEASURES, Tables, curve
from bownership.metrics.summary import Summary
from bownership.reports.charts import COLOURS, as_svg, new_axes
from bownership.reports.pages import render_page
from bownership.reports.terminal import aligned

NOTES = (
    "Edge ignores the owner. Oriented is the published measure, whose recall ignores orientation "
    "too: only its precision asks for the right owner. Strict asks for it in both.",
    "ODS is the best F at one threshold for all images, OIS at one for each, and AP is the area "
    "under the curve.",
)
# ODS on Berkeley's 100 test photos. docs/edges.md has the sources.
_PUBLISHED = {
    "edge": {"SRF-OCC": 0.511, "DOOBNet": 0.647, "OPNet": 0.683},
    "oriented": {
        "SRF-OCC": 0.419,
        "DOC-HED": 0.522,
        "DOOBNet": 0.555,
        "OFNet": 0.583,
        "OPNet": 0.622,
    },
}


def edge_tables(summary: Summary) -> list[list[list[str]]]:
    """For each method, a header and a row for each measure."""
    tables = []
    for method in (summary, *summary["other_models"]):
        compared = ["Change", "95% interval"] * (method is not summary)
        rows = [[method["model"], "ODS", "95% interval", "OIS", "AP", *compared]]
        for measure in MEASURES:
            found = method[measure]
            row = [
                f"{found['ods']:.3f}",
                _span(found["ods_interval"], ""),
                f"{found['ois']:.3f}",
                f"{found['ap']:.3f}",
            ]
            if compared:
                row += [f"{found['ods_change']:+z.3f}", _span(found["ods_change_interval"], "+z")]
            rows.append([measure, *row])
        tables.append(rows)
    return tables


def edges_as_text(summary: Summary) -> str:
    return "\n\n".join([*map(aligned, edge_tables(summary)), "\n".join(_notes(summary))])


def edges_page(summary: Summary, tables: Tables) -> bytes:
    charts = [curves_chart(tables, measure) for measure in MEASURES]
    return render_page(
        "edges.html",
        summary=summary,
        tables=edge_tables(summary),
        notes=_notes(summary),
        charts=charts,
    )


def curves_chart(tables: Tables, measure: str) -> str:
    """Only the F of a published figure is known, so it is drawn as all the points with that F."""
    with new_axes(4.6, "Recall", f"Precision, {measure}") as axes:
        axes.set(xlim=(0, 1), ylim=(0, 1))
        drawn = {}
        for (name, table), colour in zip(tables.items(), cycle(COLOURS)):
            totals = table.sum(axis=0)[:, MEASURES[measure]]
            recall, precision, f = curve(totals)
            some = totals[:, -1] > 0
            [drawn[f"{f.max():.3f} {name}"]] = axes.plot(
                recall[some], precision[some], color=colour
            )
            axes.plot(recall[f.argmax()], precision[f.argmax()], "o", color=colour)
        for name, score in _PUBLISHED.get(measure, {}).items():
            recall = np.linspace(score / (2 - score), 1, 50)
            precision = score * recall / (2 * recall - score)
            [drawn["Published ODS, on Berkeley's test photos"]] = axes.plot(
                recall, precision, ":", color="#777"
            )
            axes.text(1.01, precision[-1], f"{name} {score}", color="#555", size=8, va="center")
        return as_svg(axes, drawn, f"Precision by recall, {measure}")


def _notes(summary: Summary) -> list[str]:
    return [
        *NOTES,
        *["The change is in ODS, from the first method."] * bool(summary["other_models"]),
    ]


def _span(interval: list[float] | None, sign: str) -> str:
    return " to ".join(f"{end:{sign}.3f}" for end in interval) if interval else "-"
