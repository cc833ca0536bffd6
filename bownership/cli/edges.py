"""The `edges` command."""

from pathlib import Path
from typing import Annotated

import typer

from bownership.cli import common
from bownership.cli.common import output_option, say
from bownership.cli.labelling import finish_folder
from bownership.errors import InputError


def edges(
    photo: Annotated[Path, typer.Argument(help="A photo, or a folder of them.")],
    output: Annotated[
        Path | None,
        output_option("The map, as .npz, .h5 or .mat, or a folder.  [default: NAME.npz]"),
    ] = None,
    model: Annotated[
        str, typer.Option(help="fast, deep, or a file from train --kind edges.")
    ] = "fast",
    overlay: Annotated[
        Path | None, typer.Option(help="Draw the edges in this picture, or in this folder.")
    ] = None,
    format: Annotated[str, typer.Option(help="For a folder of maps: npz, h5 or mat.")] = "npz",
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
) -> None:
    """Find occlusion edges and their owners' sides in photos alone."""
    from bownership.detectors.loading import load_edge_model
    from bownership.files.outputs import Guard, Rule
    from bownership.pipeline.edges import edges_folder, edges_to_files, ending_for

    loaded = load_edge_model(model, backbone, device)
    if not photo.is_dir():
        if scheduler:
            raise InputError("--scheduler is for folders")
        if output is None or output.is_dir():
            output = (output or Path()) / f"{photo.stem}{ending_for(format)}"
        paths = [output, *([overlay] if overlay else [])]
        guard = Guard(Rule.OURS_ONLY.unless(force), [photo, *loaded.files()])
        written = edges_to_files(photo, paths, loaded, guard)
        say(("Wrote " if written else "Up to date: ") + ", ".join(map(str, paths)))
        return
    if output is None:
        raise InputError(f"{photo}: is a folder, so name a folder for the maps with -o")
    with common.progress_line() as progress:
        report = edges_folder(
            photo,
            output,
            loaded,
            format=format,
            overlays=overlay,
            force=force,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    finish_folder("Found the edges of", report, output)
