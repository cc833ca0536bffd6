"""The commands that use labelled folders: train and evaluate."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bownership.cli import common
from bownership.cli.common import output_option, say
from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions

Folders = Annotated[list[Path], typer.Argument(help="Data folders with labels.")]


def train(
    folders: Folders,
    output: Annotated[Path, output_option("The model file to write, such as mine.npz.")],
    kind: Annotated[
        str | None, typer.Option(help="paper, fast, deep or edges.  [default: fast]")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(help="Go on from fast, deep or a model file. Best with few images."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    steps: Annotated[
        int | None, typer.Option(min=1, help="How long to train. Not for paper.")
    ] = None,
    complete: common.CompleteOption = False,
    mask: common.MasksOption = None,
    mask_kind: common.MaskKindOption = None,
    repair: common.RepairOption = True,
    min_score: common.MinScoreOption = DEFAULT_MIN_SCORE,
    parts: common.PartsOption = False,
    owners: common.OwnersOption = None,
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
) -> None:
    """Train a model on your own labels."""
    from bownership.backbones.runtime import Runtime
    from bownership.datasets.label_files import LabelledFolders
    from bownership.detectors.base import EdgeModel
    from bownership.detectors.loading import EDGE_MODEL_FILE
    from bownership.files.outputs import Guard, Rule
    from bownership.models.loading import MODEL_FILE
    from bownership.pipeline.examples import describe_masks
    from bownership.pipeline.save import encode_any_model
    from bownership.pipeline.train import EDGES, load_start, train_on

    first = load_start(start, kind, backbone, device)
    data = LabelledFolders.of(
        folders, mask, owners, MaskOptions(1, mask_kind, repair, min_score, parts)
    )
    inputs = [*data.files(), *(first.files() if first else ())]
    file = Guard(Rule.OURS_ONLY.unless(force), inputs).claim(
        output, EDGE_MODEL_FILE if kind == EDGES else MODEL_FILE
    )
    runtime = Runtime.of(backbone, device)
    with common.progress_line() as progress:
        notes = describe_masks(data, jobs, progress)
    say("\n".join(notes))
    with common.progress_line(milestones=4) as progress:
        model = train_on(data, kind, first, runtime, seed, steps, complete, jobs, progress)
    file.write(encode_any_model(model)[0])
    if isinstance(model, EdgeModel):
        say(f"Wrote the edge model {output}. Use it with: bownership edges PHOTO --model {output}")
        return
    if not model.reads_photos:
        say("The folders have no photos, so this model looks only at masks.")
    say(f"Wrote the {model.kind} model {output}. Use it with: --model {output}")


def evaluate(
    folders: Folders,
    model: Annotated[
        list[str] | None,
        typer.Option(help="paper, fast, deep or a file. Repeat it to compare.  [default: fast]"),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(
            help="A folder of anyone's ownership files or edge maps. Repeat it to compare."
        ),
    ] = None,
    photo_alone: Annotated[
        bool, typer.Option("--photo-alone", help="Withhold the masks, and give ODS, OIS and AP.")
    ] = False,
    as_json: common.JsonOption = False,
    report: Annotated[Path | None, typer.Option(help="Write a page to this folder.")] = None,
    mask_alone: Annotated[bool, typer.Option("--mask-alone", help="Withhold the photos.")] = False,
    degrade: Annotated[
        bool,
        typer.Option("--degrade", help="Repeat under growing JPEG compression, blur and noise."),
    ] = False,
    complete: common.CompleteOption = False,
    mask: common.MasksOption = None,
    mask_kind: common.MaskKindOption = None,
    repair: common.RepairOption = True,
    min_score: common.MinScoreOption = DEFAULT_MIN_SCORE,
    parts: common.PartsOption = False,
    owners: common.OwnersOption = None,
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
) -> None:
    """Measure how often a model, or anyone's predictions, agree with the labels."""
    from bownership.pipeline import evaluate as evaluation
    from bownership.reports.accuracy_table import as_text
    from bownership.reports.edge_report import edges_as_text

    plot = None if report or as_json else Path("degrade.svg" if degrade else "curves.svg")
    with common.progress_line() as progress:
        summary = evaluation.evaluate(
            folders,
            model,
            predictions=predictions,
            photo_alone=photo_alone,
            backbone=backbone,
            device=device,
            report=report,
            mask_alone=mask_alone,
            degrade=degrade,
            plot=plot,
            complete=complete,
            masks=mask,
            owners=owners,
            mask_kind=mask_kind,
            repair=repair,
            min_score=min_score,
            parts=parts,
            force=force,
            jobs=jobs,
            progress=progress,
        )
    if as_json:
        print(json.dumps(summary))
        return
    say(
        "\n".join(
            [*summary["read"], "", (edges_as_text if "edge" in summary else as_text)(summary)]
        )
    )
    if written := summary.get("report", summary.get("plot")):
        say(f"\nWrote {written}")
