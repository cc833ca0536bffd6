"""Charts as SVG text, in colours that colour-blind readers can tell apart."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import numpy as np

from bownership.files.markup import xml_text
from bownership.files.outputs import OutputKind

CHART = OutputKind("chart", (".svg",), needs_ending=True)
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"),
    *("#56b4e9", "#000000", "#999933", "#882255", "#777777"),
)
_MOST_DOTS = 50
# Text stays text, users' dollar signs are no formulas, and the same chart gives the same bytes.
_STYLE = {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "bownership"}
_LEGEND_LETTERS = 44  # in a line. The browser's font may be wider than the one that was measured

Points = Sequence[tuple[float, float]]
Estimate = tuple[float, float, float]  # a value, and the two ends of its interval


def line_chart(
    lines: Mapping[str, Points], x_name: str, y_name: str, log_x: bool = False, guide: Points = ()
) -> str:
    """An `<svg>` element. `guide` is a dashed reference line."""
    from matplotlib import ticker  # slow to import, and most runs draw no chart

    with new_axes(3.2, x_name, y_name) as axes:
        axes.plot(*np.reshape(guide, (-1, 2)).T, "--", color="#777")
        drawn = [
            axes.plot(
                *np.reshape(line, (-1, 2)).T,
                color=colour,
                marker="o" if len(line) <= _MOST_DOTS else "",
                markersize=4 if len(line) > 1 else 8,
            )[0]
            for line, colour in zip(lines.values(), cycle(COLOURS))
        ]
        if log_x and any(lines.values()):
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        return as_svg(axes, dict(zip(lines, drawn, strict=True)), f"{y_name} by {x_name}")


def interval_chart(series: Mapping[str, Mapping[str, Estimate]], x_name: str) -> str:
    """A row for each name within a series, with a dot and a bar for each series."""
    rows = list(next(iter(series.values())))
    with new_axes(0.8 + len(rows) * (0.14 + 0.1 * len(series)), x_name, "", width=3.6) as axes:
        axes.axvline(0, color="#555", linestyle="--")
        drawn = {}
        for number, ((name, found), colour) in enumerate(zip(series.items(), cycle(COLOURS))):
            values, low, high = np.array([found[row] for row in rows]).T
            places = np.arange(len(rows)) + 0.7 * ((number + 0.5) / len(series) - 0.5)
            axes.hlines(places, low, high, colour)
            [drawn[name]] = axes.plot(values, places, "o", color=colour, markersize=4)
        axes.set_yticks(range(len(rows)), rows)
        axes.invert_yaxis()
        return as_svg(axes, drawn, x_name)


@contextmanager
def new_axes(height: float, x_name: str, y_name: str, width: float = 5) -> Iterator[Any]:
    from matplotlib import style
    from matplotlib.figure import Figure

    # The browser draws the text, so it does not matter which letters matplotlib's font has.
    with style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        axes = Figure((width, height)).add_subplot(xlabel=x_name, ylabel=y_name)
        axes.grid(color="#e2e2e2")
        axes.spines[["top", "right"]].set_visible(False)
        yield axes


def as_svg(axes: Any, legend: Mapping[str, Any], title: str) -> str:
    """Within `new_axes`. `legend` has what was drawn, by name."""
    names = [textwrap.fill(xml_text(name), _LEGEND_LETTERS) for name in legend]
    axes.figure.legend(
        legend.values(),
        names,
        loc="upper left",
        bbox_to_anchor=(0, -0.1 / axes.figure.get_figheight()),
        frameon=False,
    )
    text, about = io.StringIO(), {"Title": title, "Creator": None, "Date": None}
    axes.figure.savefig(text, format="svg", bbox_inches="tight", pad_inches=0.2, metadata=about)
    return "<svg" + text.getvalue().partition("<svg")[2]
