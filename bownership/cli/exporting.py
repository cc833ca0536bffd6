"""The export command."""

from pathlib import Path
from typing import Annotated

import typer

from bownership.cli import common
from bownership.cli.common import output_option, say
from bownership.cli.labelling import finish_folder
from bownership.core.reading import counted
from bownership.errors import InputError

_LINES_SHOWN = 10


def export(
    file: Annotated[Path, typer.Argument(help="An ownership file, or a folder of them.")],
    to: Annotated[
        str,
        typer.Option(
            help="Tables: pairs, csv. Annotations: order, coco, cvat. Layers: ora, psd, layers. "
            "Pictures: depth, orientation, map, svg."
        ),
    ],
    output: Annotated[Path, output_option("The file or folder to write.")],
    min_probability: Annotated[
        float, typer.Option(help="Leave out the pairs that are less sure.")
    ] = 0,
    groups: Annotated[int | None, typer.Option(help="Merge the layers into this many.")] = None,
    fill: Annotated[
        bool, typer.Option("--fill", help="Extend each layer a little way behind those in front.")
    ] = False,
    ending: Annotated[
        str | None, typer.Option(help="Of each file in an output folder, such as .mat.")
    ] = None,
    photo: Annotated[
        Path | None, typer.Option(help="The photo, or the photos' folder, if it has moved.")
    ] = None,
    mask: Annotated[
        Path | None, typer.Option(help="The mask, or the masks' folder, if it has moved.")
    ] = None,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
) -> None:
    """Write results as layers, as a table, or for another tool."""
    from bownership.exports.choices import Choices
    from bownership.files.outputs import Rule
    from bownership.pipeline.export import export_one, subject_of
    from bownership.pipeline.export_folder import export_results

    choices, rule = Choices(min_probability, groups, fill), Rule.OURS_ONLY.unless(force)
    if file.is_dir():
        with common.progress_line() as progress:
            report = export_results(
                file, to, output, photo, mask, choices, rule, jobs, progress, ending
            )
        finish_folder("Exported", report, output)
        return
    if ending:
        raise InputError("--ending is for folders; give the output that ending")
    against, notes = export_one(subject_of(file, photo, mask, choices), to, output, rule)
    say("\n".join([*notes, f"Wrote {output}"]))
    if against:
        say(f"The layer order goes against {counted(len(against), 'pair')}:")
        say("\n".join(f"  {claim}" for claim in against[:_LINES_SHOWN]))
