"""Line charts as SVG text, in colours that colour-blind readers can tell apart."""

import io
import warnings
from collections.abc import Mapping, Sequence
from itertools import cycle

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

Points = Sequence[tuple[float, float]]


def line_chart(
    lines: Mapping[str, Points], x_name: str, y_name: str, log_x: bool = False, guide: Points = ()
) -> str:
    """An `<svg>` element. `guide` is a dashed reference line."""
    from matplotlib import style, ticker  # slow to import, and most runs draw no chart
    from matplotlib.figure import Figure

    # The browser draws the text, so it does not matter which letters matplotlib's font has.
    with style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure = Figure((5, 3.2))
        axes = figure.add_subplot(xlabel=x_name, ylabel=y_name)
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
        axes.grid(color="#e2e2e2")
        axes.spines[["top", "right"]].set_visible(False)
        names = list(map(xml_text, lines))
        axes.legend(drawn, names, loc="upper left", bbox_to_anchor=(0, -0.18), frameon=False)
        text = io.StringIO()
        about = {"Title": f"{y_name} by {x_name}", "Creator": None, "Date": None}
        figure.savefig(text, format="svg", bbox_inches="tight", metadata=about)
    return "<svg" + text.getvalue().partition("<svg")[2]
