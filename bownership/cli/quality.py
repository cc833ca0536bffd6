"""The `quality` commands."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bownership.cli import common
from bownership.cli.common import output_option, say

app = common.new_group("Measure picture quality, by reference or by source.")


@app.command()
def compare(
    reference: Annotated[Path, typer.Argument(help="The original.")],
    images: Annotated[list[Path], typer.Argument(help="Versions of it, at the same size.")],
    as_json: common.JsonOption = False,
) -> None:
    """Measure how images differ from a reference."""
    from bownership import quality
    from bownership.files.images import read_photo
    from bownership.reports.terminal import aligned

    original = read_photo(reference).image
    found = [(str(image), quality.compare(original, image)) for image in images]
    if as_json:
        print(json.dumps([{"image": image, **measures} for image, measures in found]))
        return
    rows = [
        [image, *("inf" if v is None else f"{v:.{3 if v < 100 else 1}f}" for v in m.values())]
        for image, m in found
    ]
    say(aligned([["image", *(name.removesuffix("_error") for name in found[0][1])], *rows]))


@app.command("map")
def map_sources(
    folder: Annotated[Path, typer.Argument(help="A folder with a subfolder for each source.")],
    output: Annotated[Path, output_option("The folder for the page.")],
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
) -> None:
    """Show how sources, such as cameras or codecs, differ."""
    from bownership.quality.separation import conclusion
    from bownership.quality.source_map import separation_rows, write_source_map
    from bownership.reports.terminal import aligned

    with common.progress_line() as progress:
        found = write_source_map(folder, output, force, jobs, progress)
    say("\n".join([conclusion(found.features), *found.notes]))
    if found.features:
        say(f"\n{aligned(separation_rows(found.features))}")
        say("A score is 0 at chance and 100 for sources that never mix, as the page explains.\n")
    say(f"Wrote {output / 'index.html'}")
