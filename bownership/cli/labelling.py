"""The commands that make ownership files: demo, label and annotate."""

import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bownership.cli import common
from bownership.cli.common import output_option, say
from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions, counted
from bownership.errors import InputError

if TYPE_CHECKING:
    from bownership.core.result import Ownership
    from bownership.pipeline.folder_run import FolderReport

_LINES_SHOWN = 5


def demo(
    output: Annotated[Path, output_option("The folder to write.")] = Path("bownership-demo"),
    force: common.ForceOption = False,
) -> None:
    """Label a sample photo, with no download."""
    from bownership.files.outputs import Rule
    from bownership.pipeline.demo import PRACTICE, run_demo

    result, written = run_demo(output, Rule.OURS_ONLY.unless(force))
    _summarise(result, written)
    say(f"{output} is also a data folder with three labelled photos.")
    say(f"To label them yourself, try: bownership annotate {shlex.quote(str(output / PRACTICE))}")


def label(
    photo: Annotated[Path | None, typer.Argument(help="A photo, or a folder of them.")] = None,
    mask: Annotated[
        Path | None,
        typer.Option(
            help="The regions: a label image, .npy, .seg, .mat, COCO, SAM, LabelMe, CVAT, YOLO, "
            "Label Studio or Cityscapes, or a folder of these. A photo without one is "
            "segmented first."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        output_option("The ownership file, or a folder.  [default: NAME.ownership.json]"),
    ] = None,
    model: common.ModelOption = "fast",
    overlay: Annotated[
        Path | None, typer.Option(help="Draw the result in this picture, or in this folder.")
    ] = None,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", "--junctions", help="Record the junctions and cues, and draw Ts and Ls."
        ),
    ] = False,
    annotator: Annotated[
        int, typer.Option(min=1, help="Whose labelling, in a file with several.")
    ] = 1,
    mask_kind: common.MaskKindOption = None,
    repair: common.RepairOption = True,
    min_score: common.MinScoreOption = DEFAULT_MIN_SCORE,
    parts: common.PartsOption = False,
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
) -> None:
    """Say who owns each border, in a photo or a folder."""
    from bownership.models.loading import load_model

    loaded = load_model(model, backbone, device)
    if photo is None or not photo.is_dir():
        from bownership.files.outputs import Rule
        from bownership.pipeline.label_one import label_to_files

        if scheduler:
            raise InputError("--scheduler is for folders")
        _summarise(
            *label_to_files(
                photo,
                mask,
                output,
                overlay,
                loaded,
                Rule.OURS_ONLY.unless(force),
                explain=explain,
                options=MaskOptions(annotator, mask_kind, repair, min_score, parts),
            )
        )
        return
    from bownership.pipeline.label_folder import label_folder

    if output is None:
        raise InputError(f"{photo}: is a folder, so name a folder for the results with -o")
    with common.progress_line() as progress:
        report = label_folder(
            photo,
            output,
            loaded,
            masks=mask,
            annotator=annotator,
            mask_kind=mask_kind,
            repair=repair,
            min_score=min_score,
            parts=parts,
            explain=explain,
            overlays=overlay,
            force=force,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    finish_folder("Labelled", report, output)


def annotate(
    folder: Annotated[Path, typer.Argument(help="A data folder, or a folder of photos.")],
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="0 takes any free port.  [default: one for each folder]"
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    model: common.ModelOption = "fast",
    mask: common.MasksOption = None,
    mask_kind: common.MaskKindOption = None,
    repair: common.RepairOption = True,
    min_score: common.MinScoreOption = DEFAULT_MIN_SCORE,
    parts: common.PartsOption = False,
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
) -> None:
    """Correct regions and owners on a local page, to make training data."""
    import webbrowser

    from bownership.annotate.secret import launcher
    from bownership.annotate.server import serve
    from bownership.annotate.workspace import Workspace
    from bownership.models.loading import load_model

    def announce(address: str) -> None:
        say(f"Annotating {folder} at {address} (Ctrl-C stops)")
        for note in workspace.catalogue.notes:
            say(note)
        if browser:
            webbrowser.open(stack.enter_context(launcher(address)))

    options = MaskOptions(1, mask_kind, repair, min_score, parts)
    workspace = Workspace(folder, load_model(model, backbone, device), mask, options)
    with ExitStack() as stack:
        serve(workspace, port, announce)


def finish_folder(verb: str, report: FolderReport, output: Path) -> None:
    summary = f"{verb} {counted(report.done, 'image')} into {output}."
    common.finish(
        summary + f" {report.current:,} up to date." * bool(report.current),
        report.failures,
        report.notes,
    )


def _summarise(result: Ownership, written: list[Path]) -> None:
    say(f"{counted(len(result.regions), 'region')}, {counted(len(result.borders), 'border')}.")
    say(str(result.reading))
    background = result.background
    pairs = sorted(result.pairs(), key=lambda p: (bool(background & set(p.regions)), -p.length))
    for pair in pairs[:_LINES_SHOWN]:
        say(f"  {result.describe(pair)} ({pair.probability:.0%})")
    say("Wrote " + ", ".join(map(str, written)))
