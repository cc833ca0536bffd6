"""Line charts as SVG text, in colours that colour-blind readers can tell apart."""

from collections.abc import Mapping, Sequence

import numpy as np

from bownership.arrays import Array
from bownership.files.markup import escape

COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#000000",
    "#999933",
    "#882255",
    "#777777",
)
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 480, 58, 465, 14, 274
_LEGEND_ROW = 18

Points = Sequence[tuple[float, float]]


def line_chart(
    lines: Mapping[str, Points], x_name: str, y_name: str, log_x: bool = False, guide: Points = ()
) -> str:
    """`guide` is a dashed reference line."""
    xs, ys = np.array([point for line in (*lines.values(), guide) for point in line] or [(1, 1)]).T
    x_ticks = (
        10.0 ** np.arange(np.floor(np.log10(xs.min())), np.log10(xs.max()) + 1 + 1e-9)
        if log_x
        else _ticks(xs)
    )
    y_ticks = _ticks(ys)
    warp = np.log10 if log_x else np.asarray

    def place(x: float, y: float) -> tuple[float, float]:
        across = np.interp(warp(x), warp(x_ticks[[0, -1]]), [_LEFT, _RIGHT])
        return round(float(across), 1), round(
            float(np.interp(y, y_ticks[[0, -1]], [_BOTTOM, _TOP])), 1
        )

    def path(line: Points, style: str) -> str:
        points = " ".join("{},{}".format(*place(*point)) for point in line)
        return f'<polyline points="{points}" fill="none" {style}/>'

    height = _BOTTOM + 52 + _LEGEND_ROW * len(lines)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'role="img" font-family="sans-serif" font-size="12">'
        f"<title>{escape(y_name)} by {escape(x_name)}</title>",
        f'<rect width="{_WIDTH}" height="{height}" fill="white"/>',
        _text((_LEFT + _RIGHT) / 2, _BOTTOM + 36, x_name, "middle"),
        f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 14, y_name, "middle")}</g>',
    ]
    for x in x_ticks:
        parts += [path([(x, y_ticks[0]), (x, y_ticks[-1])], 'stroke="#e2e2e2"')]
        parts += [_text(place(x, 0)[0], _BOTTOM + 17, f"{x:g}", "middle")]
    for y in y_ticks:
        parts += [path([(x_ticks[0], y), (x_ticks[-1], y)], 'stroke="#e2e2e2"')]
        parts += [_text(_LEFT - 6, place(x_ticks[0], y)[1] + 4, f"{y:g}", "end")]
    parts.append(path(guide, 'stroke="#777" stroke-dasharray="4 4"'))
    for index, (name, line) in enumerate(lines.items()):
        colour, row = COLOURS[index % len(COLOURS)], _BOTTOM + 56 + _LEGEND_ROW * index
        parts.append(path(line, f'stroke="{colour}" stroke-width="2"'))
        dots = [place(*point) for point in line] * (len(line) <= 50) + [(_LEFT + 4, row - 4)]
        radius = 3 if len(line) > 1 else 5
        parts += [f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>' for x, y in dots]
        parts.append(_text(_LEFT + 14, row, name, "start"))
    return "".join(parts) + "</svg>"


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _ticks(values: Array) -> Array:
    """About five round numbers that span the values."""
    rough = (np.ptp(values) or abs(values[0]) or 1) / 6
    step = next(s for s in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if s >= rough)
    first = np.floor(values.min() / step + 1e-9)
    return np.asarray(
        np.round(
            step * np.arange(first, max(np.ceil(values.max() / step - 1e-9), first + 1) + 1), 10
        )
    )
