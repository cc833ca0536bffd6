"""One page on how the sources in a folder differ."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.files.atomic import write_bytes
from bownership.files.markup import data_address, escape
from bownership.quality.som import majorities
from bownership.quality.sources import (
    FEATURES,
    MAP_SIDE,
    PLANES,
    ImageFacts,
    PictureFacts,
    compare_sources,
    list_pictures,
)
from bownership.reports import page
from bownership.reports.charts import COLOURS
from bownership.workers import Progress, no_progress, run_all

# By feature and source, the share of windows in a cell where their own source is the majority.
Separation = dict[str, dict[str, float]]

_RADIUS = 21
_CORNERS = _RADIUS * np.exp(1j * np.radians(np.arange(30, 390, 60)))


def write_source_map(
    folder: Path, output: Path, jobs: int | None = None, progress: Progress = no_progress
) -> Separation:
    """Write `output/index.html`. The result is empty if no two sources share a picture."""
    sources, files = list_pictures(folder)
    pictures = list(run_all(compare_sources, list(files.items()), jobs, progress, "Measuring"))
    overall = separation(pictures, sources)
    legend = " &emsp; ".join(
        page.swatch(bytes.fromhex(_colour(n)[1:])) + escape(s) for n, s in enumerate(sources)
    )
    sections = [
        page.heading("How well each feature separates the sources"),
        page.paragraph(
            "The percentage of a source's windows that fall in a map cell where that source is the "
            "majority. Near 100, the feature tells the sources apart; near 0, they look the same."
        ),
        _separation_table(overall),
        f"<p>{legend} &emsp; A cell shows its majority's colour and its count of windows.</p>",
    ]
    for picture in pictures:
        sections += [page.heading(picture.name), _image_table(picture.images, sources)]
        maps = (
            page.figure(_hexagons(cells, picture.window_source), name)
            for name, cells in picture.cells.items()
        )
        sections += [page.group(maps), _separation_table(separation([picture], sources))]
    write_bytes(output / "index.html", page.page(f"Sources in {folder.resolve().name}", sections))
    return overall


def separation(pictures: Sequence[PictureFacts], sources: Sequence[str]) -> Separation:
    mapped = [picture for picture in pictures if picture.cells]
    found: Separation = {}
    for feature in FEATURES if mapped else ():
        source = np.concatenate([picture.window_source for picture in mapped])
        apart = np.concatenate([picture.separated(feature) for picture in mapped])
        found[feature] = {sources[n]: float(apart[source == n].mean()) for n in np.unique(source)}
    return found


def separation_rows(found: Separation) -> list[list[str]]:
    """A header, and then a row for each feature."""
    rows = [
        [
            feature,
            *(f"{100 * share:.0f}" for share in (*shares.values(), fmean(shares.values()))),
        ]
        for feature, shares in found.items()
    ]
    return [["Feature", *found[FEATURES[0]], "Mean"], *rows]


def _separation_table(found: Separation) -> str:
    if not found:
        return page.paragraph(
            "A map needs a picture of 32 pixels or more, under one name in two sources."
        )
    header, *rows = separation_rows(found)
    return page.table(header, rows)


def _image_table(images: Sequence[ImageFacts], sources: Sequence[str]) -> str:
    def shown(image: Image.Image, name: str) -> page.Html:
        return page.Html(page.picture(data_address(image, 128), name))

    def plane(shares: Array) -> Image.Image:
        darkness = np.log1p(shares * 1e5) / np.log1p(shares.max() * 1e5)
        return Image.fromarray((245 * (1 - darkness[::-1])).astype(np.uint8)).resize((96, 96))

    rows = (
        [
            sources[facts.source],
            shown(facts.thumbnail, sources[facts.source]),
            *(
                f"{mean:.0f} ± {spread:.0f}"
                for mean, spread in zip(facts.means, facts.deviations, strict=True)
            ),
            *map(shown, map(plane, facts.planes), PLANES),
            page.Html(
                "<br>".join(
                    f"{r}, {g}, {b}{page.swatch((r, g, b))}" for r, g, b in facts.dominant.tolist()
                )
            ),
        ]
        for facts in images
    )
    return page.table(["Source", "", *"RGBHSV", *PLANES, "Dominant colours"], rows)


def _hexagons(cells: Array, sources: Array) -> str:
    counts, step = np.bincount(cells, minlength=MAP_SIDE**2), _RADIUS * np.sqrt(3)
    parts = []
    for cell, source in enumerate(majorities(cells, sources, MAP_SIDE).tolist()):
        row, column = divmod(cell, MAP_SIDE)
        centre = step * (column + 1 - row % 2 / 2) + 1j * _RADIUS * (1.5 * row + 1)
        fill = _colour(source) if source >= 0 else "#8a929b" if counts[cell] else "#f1f3f5"
        corners = " ".join(f"{corner.real:.0f},{corner.imag:.0f}" for corner in centre + _CORNERS)
        parts.append(f'<polygon points="{corners}" fill="{fill}" stroke="white"/>')
        if counts[cell]:
            parts.append(
                f'<text x="{centre.real:.0f}" y="{centre.imag + 5:.0f}">{counts[cell]}</text>'
            )
    size = f'width="{step * (MAP_SIDE + 0.5):.0f}" height="{_RADIUS * (1.5 * MAP_SIDE + 0.5):.0f}"'
    return f'<svg {size} fill="white" text-anchor="middle" font-size="13">{"".join(parts)}</svg>'


def _colour(source: int) -> str:
    return COLOURS[source % len(COLOURS)]
