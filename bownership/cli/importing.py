"""The `import` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bownership.cli import common
from bownership.cli.common import output_option
from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions, counted

if TYPE_CHECKING:
    from bownership.datasets.importer import ImportPlan

app = common.new_group("Make a data folder from other people's labels.")
Output = Annotated[Path, output_option("The data folder to write.")]


@app.command()
def berkeley(
    sources: Annotated[list[Path], typer.Argument(help="Folders with .seg, .fg and .jpg files.")],
    output: Output,
    force: common.ForceOption = False,
) -> None:
    """From Berkeley's segmentations, figure/ground labels and photos."""
    from bownership.datasets.berkeley import plan_berkeley

    _run(plan_berkeley(sources), output, force, "no photo")


@app.command()
def doc(
    sources: Annotated[list[Path], typer.Argument(help="Folders with .mat and .jpg files.")],
    output: Output,
    force: common.ForceOption = False,
) -> None:
    """From the BSDS ownership or PIOD labels of DOC and DOOBNet."""
    from bownership.datasets.doc import plan_doc

    _run(plan_doc(sources), output, force, "no photo")


@app.command()
def depth(
    folder: Annotated[Path, typer.Argument(help="A data folder, or a folder of photos.")],
    output: Output,
    mask: common.MasksOption = None,
    mask_kind: common.MaskKindOption = None,
    repair: common.RepairOption = True,
    min_score: common.MinScoreOption = DEFAULT_MIN_SCORE,
    parts: common.PartsOption = False,
    depth: Annotated[
        Path | None, typer.Option(help="The folder of maps, in place of depth/ or disparity/.")
    ] = None,
    disparity: Annotated[bool, typer.Option("--disparity", help="Larger is nearer.")] = False,
    jump: Annotated[float, typer.Option(min=0, help="The smallest jump in log depth.")] = 0.04,
    force: common.ForceOption = False,
) -> None:
    """From masks and depth or disparity maps, dense or sparse."""
    from bownership.datasets.depth import plan_depth

    options = MaskOptions(1, mask_kind, repair, min_score, parts)
    _run(plan_depth(folder, mask, depth, disparity, jump, options), output, force, "no depth map")


@app.command()
def instaorder(
    sources: Annotated[
        list[Path],
        typer.Argument(help="InstaOrder's JSON, COCO's instances JSON, and the folder of photos."),
    ],
    output: Output,
    force: common.ForceOption = False,
) -> None:
    """From pairwise occlusion orders."""
    from bownership.datasets.instaorder import plan_instaorder

    _run(plan_instaorder(sources), output, force, "no photo")


def _run(plan: ImportPlan, output: Path, force: bool, lacking: str) -> None:
    from bownership.pipeline.importing import import_labels

    with common.progress_line() as progress:
        report = import_labels(plan, output, force, progress)
    summary = f"Imported {counted(report.done, 'image')} into {output}."
    left_out = f" Left out {plan.left_out:,} with {lacking}." * bool(plan.left_out)
    common.finish(summary + left_out, report.failures, report.notes)
