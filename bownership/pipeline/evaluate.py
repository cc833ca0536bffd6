"""Measures how often a model agrees with the labels in data folders."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions, Readings, counted
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.listing import some_of
from bownership.errors import InputError
from bownership.files.outputs import Guard, OutputKind, Rule
from bownership.metrics.accuracy import ScoredImage
from bownership.metrics.summary import Summary, summarise
from bownership.models.base import Model
from bownership.models.loading import ModelInput, load_model
from bownership.pipeline.degrading import degraded_figures, require_photos
from bownership.pipeline.scoring import score_folders, without_photo
from bownership.reports.charts import CHART
from bownership.reports.evaluation import degradation_chart, evaluation_page
from bownership.reports.pages import PAGE_NAME
from bownership.workers import Progress, no_progress

_REPORT = OutputKind("evaluation report", (".html",))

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
    mask_kind: str | None = None,
    repair: bool = True,
    min_score: float = DEFAULT_MIN_SCORE,
    parts: bool = False,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Measure how often one or more models agree with the labels in data folders.

    Parameters
    ----------
    folders : str, Path, or a list of them
    model : str, Path or Model; a list of them; or a dict of them by name
    report : str or Path, optional
        A folder to write the page `index.html` in.
    mask_alone : bool
        Withhold the photos.
    degrade : bool
        Repeat under growing JPEG compression, blur and noise.
    plot : str or Path, optional
        An SVG file for the figures of `degrade`.
    complete, masks, owners, mask_kind, repair, min_score, parts, jobs, progress : optional
        As for `train`.
    force : bool
        Also replace a page or plot that bownership did not write, or that has been edited.

    Returns
    -------
    dict
        What `bownership evaluate --json` prints. Accuracies are fractions.

    Warns
    -----
    UnusedLabelWarning
        For labels that are not used.

    Examples
    --------
    >>> summary = bownership.evaluate("samples", jobs=1)
    >>> summary["images"], summary["pixel_accuracy"] > summary["prior"]["pixel_accuracy"]
    (3, True)
    """
    if degrade and mask_alone:
        raise InputError("`degrade=True` changes the photos, which `mask_alone=True` withholds")
    models = {name: load_model(each) for name, each in _by_name(model).items()}
    options = MaskOptions(1, mask_kind, repair, min_score, parts)
    data = LabelledFolders.of(folders, masks, owners, options)
    if degrade:
        require_photos(data)
    inputs = [*data.files(), *(file for each in models.values() for file in each.files())]
    guard = Guard(Rule.OURS_ONLY.unless(force), inputs)
    page = guard.claim(Path(report) / PAGE_NAME, _REPORT) if report else None
    chart = guard.claim(Path(plot), CHART) if plot and degrade else None
    score_all = partial(
        score_folders, data, models, complete=complete, jobs=jobs, progress=progress
    )
    scored = score_all(alter=without_photo if mask_alone else None)
    summary = summarise(scored, {name: each.digest for name, each in models.items()})
    summary["read"] = [*Readings.of(image.reading for image in scored).lines(), *data.notes]
    summary["read"] += _conditions(scored, mask_alone)
    summary["mask_alone"] = mask_alone
    if degrade:
        summary["degraded"] = degraded_figures(score_all, scored, list(models))
    if chart:
        chart.write(degradation_chart(summary).encode())
    if page:
        page.write(evaluation_page(summary, scored, jobs))
        summary["report"] = str(page.path)
    return summary


def _conditions(scored: Sequence[ScoredImage], mask_alone: bool) -> list[str]:
    """What a reader must know to take the figures rightly."""
    untagged = [image.name for image in scored if image.scene is None]
    heading = f"No scene is given for {counted(len(untagged), 'image')}, counted only under all"
    return [
        *["The photos were withheld, so the models saw only the masks."] * mask_alone,
        *(some_of(heading, untagged) if len(untagged) < len(scored) else []),
    ]


def _by_name(models: Models) -> Mapping[str, ModelInput]:
    if isinstance(models, Mapping):
        return models
    return {
        f"{each.kind} {each.digest[:6]}" if isinstance(each, Model) else str(each): each
        for each in ([models] if isinstance(models, str | Path | Model) else models)
    }
