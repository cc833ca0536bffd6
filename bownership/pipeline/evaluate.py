"""Measures how often a model agrees with the labels in data folders."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from bownership.errors import InputError
from bownership.files.atomic import write_bytes
from bownership.metrics.summary import Summary, summarise
from bownership.models.base import Model
from bownership.models.loading import ModelInput, load_model
from bownership.pipeline.scoring import score_folders, without_photo
from bownership.workers import Progress, no_progress

Models = ModelInput | Sequence[ModelInput] | Mapping[str, ModelInput]


def evaluate(
    folders: str | Path | Sequence[str | Path],
    model: Models = "fast",
    *,
    report: str | Path | None = None,
    mask_alone: bool = False,
    degrade: bool = False,
    plot: str | Path | None = None,
    complete: bool = False,
    masks: str | Path | None = None,
    owners: str | Path | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Score one or more models. The result is what `bownership evaluate --json` prints.

    `report` is a folder for the page. `plot` is an SVG file for the figures of `degrade`.
    """
    if degrade and mask_alone:
        raise InputError("`degrade=True` changes the photos, which `mask_alone=True` withholds")
    paths = (
        [Path(folders)] if isinstance(folders, str | Path) else [*dict.fromkeys(map(Path, folders))]
    )
    models = {name: load_model(each) for name, each in _by_name(model).items()}
    score_all = partial(
        score_folders,
        paths,
        models,
        masks=Path(masks) if masks else None,
        owners=Path(owners) if owners else None,
        complete=complete,
        jobs=jobs,
        progress=progress,
    )
    scored = score_all(alter=without_photo if mask_alone else None)
    summary = summarise(scored, {name: each.digest for name, each in models.items()})
    if degrade:
        from bownership.pipeline.degrading import degraded_figures
        from bownership.reports.evaluation import degradation_chart

        summary["degraded"] = degraded_figures(score_all, list(models))
        if plot:
            write_bytes(Path(plot), degradation_chart(summary).encode())
    if report:
        from bownership.reports.evaluation import write_report

        summary["report"] = str(write_report(Path(report), summary, scored, jobs))
    return summary


def _by_name(models: Models) -> Mapping[str, ModelInput]:
    if isinstance(models, Mapping):
        return models
    return {
        f"{each.kind} {each.digest[:6]}" if isinstance(each, Model) else str(each): each
        for each in ([models] if isinstance(models, str | Path | Model) else models)
    }
