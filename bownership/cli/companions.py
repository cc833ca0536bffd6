"""The companion commands: segment, index, search and quality."""

from pathlib import Path
from typing import Annotated

import typer

from bownership.cli import common
from bownership.cli.common import counted, output_option, say
from bownership.cli.labelling import finish_folder
from bownership.errors import InputError


def segment(
    photo: Annotated[Path, typer.Argument(help="A photo, or a folder of them.")],
    output: Annotated[Path, output_option("The mask, as FILE.png, or a folder.")],
    method: Annotated[str, typer.Option(help="learned, deep or redundancy.")] = "learned",
    regions: Annotated[int | None, typer.Option(min=1, help="How many regions to make.")] = None,
    plot: Annotated[
        Path | None, typer.Option(help="With redundancy: plot R against the number of segments, as SVG.")
    ] = None,
    backbone: common.BackboneOption = None,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
) -> None:
    """Make masks for photos that have none."""
    if plot and (method != "redundancy" or photo.is_dir()):
        raise InputError("--plot is for one photo with --method redundancy")
    if not photo.is_dir():
        from bownership.api.one_file import segment_to_files

        count = segment_to_files(photo, output, method, regions, backbone, plot)
        say(f"{counted(count, 'region')}. Wrote {output}" + f", {plot}" * bool(plot))
        return
    from bownership.batch import segment_folder

    with common.progress_line() as progress:
        report = segment_folder(
            photo, output, method, regions=regions, backbone=backbone, jobs=jobs, scheduler=scheduler, progress=progress
        )
    finish_folder("Segmented", report, output)
