"""Measures how often a model agrees with the labels in data folders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bownership.api.models import ModelInput, load_model
from bownership.errors import InputError
from bownership.evaluation.judging import judge_folders, without_photo
from bownership.evaluation.summary import Summary, summarise
from bownership.formats.files import write_bytes
from bownership.models.base import Model
from bownership.parallel import Progress, no_progress

__all__ = ["evaluate"]


def evaluate(
    folders: str | Path | Sequence[str | Path],
    model: ModelInput | Sequence[ModelInput] = "fast",
    *,
    report: str | Path | None = None,
    mask_alone: bool = False,
    degrade: bool = False,
    plot: str | Path | None = None,
    complete: bool = False,
    masks: str | Path | None = None,
    owners: str | Path | None = None,
    backbone: str | Path | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Score one or more models. The result is what `bownership evaluate --json` prints.

    `report` is a folder for the page. `plot` is an SVG file for the figures of `degrade`.
    """
    if degrade and mask_alone:
        raise InputError("--degrade changes the photos, which --mask-alone withholds")
    paths = (
        [Path(folders)] if isinstance(folders, str | Path) else [*dict.fromkeys(map(Path, folders))]
    )
    models = {
        f"{each.kind} {each.digest[:6]}" if isinstance(each, Model) else str(each): load_model(
            each, backbone
        )
        for each in ([model] if isinstance(model, str | Path | Model) else model)
    }
    judge = partial(
        judge_folders,
        paths,
        models,
        masks=Path(masks) if masks else None,
        owners=Path(owners) if owners else None,
        complete=complete,
        jobs=jobs,
        progress=progress,
    )
    judged = judge(alter=without_photo if mask_alone else None)
    summary = summarise(judged, models)
    if degrade:
        from bownership.evaluation.degrading import degradation_chart, degraded_figures

        summary["degraded"] = degraded_figures(judge, list(models))
        if plot:
            write_bytes(Path(plot), degradation_chart(summary).encode())
    if report:
        from bownership.evaluation.report import write_report

        summary["report"] = str(write_report(Path(report), summary, judged, jobs))
    return summary
