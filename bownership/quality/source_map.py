"""One page on how the sources in a folder differ."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.files.markup import data_address
from bownership.files.outputs import Guard, OutputKind, Rule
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
from bownership.reports.charts import COLOURS
from bownership.reports.pages import PAGE_NAME, render_page
from bownership.workers import Progress, no_progress, run_all

# By feature and source, the share of windows in a cell where their own source is the majority.
Separation = dict[str, dict[str, float]]

_SOURCE_MAP = OutputKind("map of sources", (".html",))
_PICTURE_SIDE = 128
_RADIUS = 21
_STEP = _RADIUS * np.sqrt(3)
_CORNERS = _RADIUS * np.exp(1j * np.radians(np.arange(30, 390, 60)))


def write_source_map(
    folder: Path,
    output: Path,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Separation:
    """Write `output/index.html`. The result is empty if no two sources share a picture."""
    sources, files = list_pictures(folder)
    inputs = [path for by_source in files.values() for path in by_source.values()]
    page = Guard(Rule.OURS_ONLY.unless(force), inputs).claim(output / PAGE_NAME, _SOURCE_MAP)
    pictures = list(run_all(compare_sources, list(files.items()), jobs, progress, "Measuring"))
    overall = separation(pictures, sources)
    content = render_page(
        "sources.html",
        folder=folder.resolve().name,
        overall=separation_rows(overall),
        colours={source: _colour(number) for number, source in enumerate(sources)},
        planes=PLANES,
        map_size=[round(_STEP * (MAP_SIDE + 0.5)), round(_RADIUS * (1.5 * MAP_SIDE + 0.5))],
        pictures=[_picture(picture, sources) for picture in pictures],
    )
    page.write(content)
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
    return [["Feature", *found[FEATURES[0]], "Mean"], *rows] if found else []


def _picture(picture: PictureFacts, sources: Sequence[str]) -> dict[str, Any]:
    return {
        "name": picture.name,
        "images": [_image(facts, sources) for facts in picture.images],
        "maps": {name: _hexagons(c, picture.window_source) for name, c in picture.cells.items()},
        "separation": separation_rows(separation([picture], sources)),
    }


def _image(facts: ImageFacts, sources: Sequence[str]) -> dict[str, Any]:
    def plane(shares: Array) -> Image.Image:
        darkness = np.log1p(shares * 1e5) / np.log1p(shares.max() * 1e5)
        return Image.fromarray((245 * (1 - darkness[::-1])).astype(np.uint8)).resize((96, 96))

    return {
        "source": sources[facts.source],
        "thumbnail": data_address(facts.thumbnail, _PICTURE_SIDE),
        "statistics": list(zip(facts.means, facts.deviations, strict=True)),
        "planes": [data_address(plane(shares), _PICTURE_SIDE) for shares in facts.planes],
        "dominant": facts.dominant.tolist(),
    }


def _hexagons(cells: Array, sources: Array) -> list[dict[str, Any]]:
    counts, found = np.bincount(cells, minlength=MAP_SIDE**2), []
    for cell, source in enumerate(majorities(cells, sources, MAP_SIDE).tolist()):
        row, column = divmod(cell, MAP_SIDE)
        centre = _STEP * (column + 1 - row % 2 / 2) + 1j * _RADIUS * (1.5 * row + 1)
        found.append(
            {
                "corners": " ".join(f"{c.real:.0f},{c.imag:.0f}" for c in centre + _CORNERS),
                "fill": _colour(source)
                if source >= 0
                else "#8a929b"
                if counts[cell]
                else "#f1f3f5",
                "windows": counts[cell],
                "x": round(centre.real),
                "y": round(centre.imag),
            }
        )
    return found


def _colour(source: int) -> str:
    return COLOURS[source % len(COLOURS)]
