"""One page on how the sources in a folder differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.datasets.listing import some_of
from bownership.files.markup import data_address
from bownership.files.outputs import Guard, OutputKind, Rule
from bownership.quality.separation import Separation, conclusion, count_apart, separations
from bownership.quality.som import cell_centres, majorities
from bownership.quality.sources import (
    FEATURES,
    MAP_SIDE,
    PLANES,
    WINDOW,
    ImageFacts,
    PictureFacts,
    compare_sources,
    list_pictures,
)
from bownership.reports.charts import COLOURS
from bownership.reports.pages import PAGE_NAME, render_page
from bownership.workers import Progress, no_progress, run_all

_SOURCE_MAP = OutputKind("map of sources", (".html",))
_PICTURE_SIDE = 128
_RADIUS = 21
_STEP = _RADIUS * np.sqrt(3)
_CORNERS = _RADIUS * np.exp(1j * np.radians(np.arange(30, 390, 60)))


@dataclass(frozen=True)
class SourceMap:
    features: dict[str, Separation]  # empty if no two sources share a picture
    notes: list[str]  # on what could not be compared


def write_source_map(
    folder: Path,
    output: Path,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> SourceMap:
    """Write `output/index.html`."""
    sources, files = list_pictures(folder)
    inputs = [path for by_source in files.values() for path in by_source.values()]
    page = Guard(Rule.OURS_ONLY.unless(force), inputs).claim(output / PAGE_NAME, _SOURCE_MAP)
    work, tasks = partial(_measure, len(sources)), list(enumerate(files.items()))
    pictures, counts = zip(*run_all(work, tasks, jobs, progress, "Measuring"), strict=True)
    found = SourceMap(separations(pictures, counts, sources), _left_out(pictures, sources))
    content = render_page(
        "sources.html",
        folder=folder.resolve().name,
        conclusion=conclusion(found.features),
        notes=found.notes,
        overall=separation_rows(found.features),
        colours={source: _colour(number) for number, source in enumerate(sources)},
        planes=PLANES,
        map_size=[round(_STEP * (MAP_SIDE + 0.5)), round(_RADIUS * (1.5 * MAP_SIDE + 0.5))],
        pictures=[_picture(*each, sources) for each in zip(pictures, counts, strict=True)],
    )
    page.write(content)
    return found


def separation_rows(found: dict[str, Separation]) -> list[list[str]]:
    """A header, and then a row for each feature."""
    rows = [
        [
            feature,
            *(f"{100 * share:.0f}" for share in (each.overall, *each.scores.values())),
            *(f"{share:.0%}" for share in (each.share, each.chance)),
            "yes" if each.is_clear else "no",
        ]
        for feature, each in found.items()
    ]
    sources = found[FEATURES[0]].scores if found else {}
    return [["Feature", "Score", *sources, "Apart", "By chance", "Clear"], *rows] if found else []


def _measure(
    sources: int, task: tuple[int, tuple[str, dict[int, Path]]]
) -> tuple[PictureFacts, Array]:
    picture = compare_sources(task[1])
    return picture, count_apart(picture, sources, seed=task[0])


def _left_out(pictures: Sequence[PictureFacts], sources: Sequence[str]) -> list[str]:
    compared = {number for picture in pictures for number in picture.window_source.tolist()}
    unmapped = [picture for picture in pictures if not picture.cells]
    alone = [f"{sources[p.images[0].source]}/{p.name}" for p in unmapped if len(p.images) == 1]
    return [
        *(
            f"{name} is not scored, since it shares no picture with another source."
            for number, name in enumerate(sources)
            if compared and number not in compared
        ),
        *some_of("No other source has a picture of the same name as", alone),
        *some_of(
            f"Under {WINDOW} pixels, too small to map",
            [p.name for p in unmapped if len(p.images) > 1],
        ),
    ]


def _picture(picture: PictureFacts, counts: Array, sources: Sequence[str]) -> dict[str, Any]:
    return {
        "name": picture.name,
        "images": [_image(facts, sources) for facts in picture.images],
        "maps": {name: _hexagons(c, picture.window_source) for name, c in picture.cells.items()},
        "separation": separation_rows(separations([picture], [counts], sources)),
    }


def _image(facts: ImageFacts, sources: Sequence[str]) -> dict[str, Any]:
    def plane(shares: Array) -> Image.Image:
        darkness = np.log1p(shares * 1e5) / np.log1p(shares.max() * 1e5)
        return Image.fromarray((245 * (1 - darkness[::-1])).astype(np.uint8)).resize((96, 96))

    return {
        "source": sources[facts.source],
        "thumbnail": data_address(facts.thumbnail, _PICTURE_SIDE),
        "statistics": [
            "none" if np.isnan(mean) else f"{mean:.0f}{'°' * (name == 'H')} ± {spread:.0f}"
            for name, mean, spread in zip("RGBHSV", facts.means, facts.deviations, strict=True)
        ],
        "planes": [data_address(plane(shares), _PICTURE_SIDE) for shares in facts.planes],
        "dominant": facts.dominant.tolist(),
    }


def _hexagons(cells: Array, sources: Array) -> list[dict[str, Any]]:
    counts, found = np.bincount(cells, minlength=MAP_SIDE**2), []
    for cell, source in enumerate(majorities(cells, sources, MAP_SIDE).tolist()):
        centre = _STEP * (cell_centres(MAP_SIDE)[cell] + 1) + 1j * _RADIUS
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
