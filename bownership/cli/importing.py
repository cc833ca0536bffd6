"""The `import` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bownership.cli import common
from bownership.cli.common import counted, output_option

if TYPE_CHECKING:
    from bownership.pipeline.importing import Imported

app = common.new_group("Make a data folder from other people's labels.")
Output = Annotated[Path, output_option("The data folder to write.")]


@app.command()
def berkeley(
    sources: Annotated[list[Path], typer.Argument(help="Folders with .seg, .fg and .jpg files.")],
    output: Output,
) -> None:
    """From Berkeley's segmentations, figure/ground labels and photos."""
    from bownership.pipeline.importing import import_berkeley

    with common.progress_line() as progress:
        imported = import_berkeley(sources, output, progress)
    _finish(imported, output, "no photo")


@app.command()
def depth(
    folder: Annotated[Path, typer.Argument(help="A data folder, or a folder of photos.")],
    output: Output,
    mask: common.MasksOption = None,
    depth: Annotated[
        Path | None, typer.Option(help="The folder of maps, in place of depth/ or disparity/.")
    ] = None,
    disparity: Annotated[bool, typer.Option("--disparity", help="Larger is nearer.")] = False,
    jump: Annotated[float, typer.Option(min=0, help="The smallest jump in log depth.")] = 0.04,
) -> None:
    """From masks and depth or disparity maps, dense or sparse."""
    from bownership.pipeline.importing import import_depth

    with common.progress_line() as progress:
        imported = import_depth(
            folder,
            output,
            masks=mask,
            depth=depth,
            disparity=disparity,
            jump=jump,
            progress=progress,
        )
    _finish(imported, output, "no depth map")


@app.command()
def instaorder(
    sources: Annotated[
        list[Path],
        typer.Argument(help="InstaOrder's JSON, COCO's instances JSON, and the folder of photos."),
    ],
    output: Output,
) -> None:
    """From pairwise occlusion orders."""
    from bownership.pipeline.importing import import_instaorder

    with common.progress_line() as progress:
        imported = import_instaorder(sources, output, progress)
    _finish(imported, output, "no photo")


def _finish(imported: "Imported", output: Path, reason: str) -> None:
    summary = f"Imported {counted(imported.images, 'image')} into {output}."
    left_out = f" Left out {imported.left_out:,} with {reason}." * bool(imported.left_out)
    common.finish(summary + left_out, imported.failures)
