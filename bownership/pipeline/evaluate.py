"""Measures how often a model agrees with the labels in data folders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions, Readings, counted
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.listing import some_of
from bownership.datasets.predictions import PredictionFolder
from bownership.detectors.base import EdgeModel
from bownership.errors import InputError
from bownership.files.outputs import Guard, OutputKind, Rule
from bownership.metrics.accuracy import ScoredImage
from bownership.metrics.edge_summary import summarise_edges
from bownership.metrics.summary import Summary, summarise
from bownership.models.loading import ModelInput
from bownership.pipeline.degrading import degraded_figures, require_photos
from bownership.pipeline.edge_scoring import score_edges
from bownership.pipeline.methods import (
    Function,
    Method,
    Several,
    by_name,
    files_of,
    load_any_model,
    open_predictions,
)
from bownership.pipeline.scoring import score_folders, without_photo
from bownership.reports.charts import CHART
from bownership.reports.edge_report import curves_chart, edges_page
from bownership.reports.evaluation import degradation_chart, evaluation_page
from bownership.reports.pages import PAGE_NAME
from bownership.workers import Progress, no_progress

_REPORT = OutputKind("evaluation report", (".html",))


def evaluate(
    folders: str | Path | Sequence[str | Path],
    model: Several[ModelInput | EdgeModel] | None = None,
    *,
    predictions: Several[str | Path | Function] | None = None,
    photo_alone: bool = False,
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
    backbone: str | Path | None = None,
    device: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Measure how often one or more methods agree with the labels in data folders.

    Parameters
    ----------
    folders : str, Path, or a list of them
    model : str, Path or Model; a list of them; or a dict of them by name
        The default is "fast", unless there are `predictions`.
    predictions : str, Path or callable; a list of them; or a dict of them by name
        A folder of ownership files or edge maps. Or a function of the photo and the mask that gives
        an `Ownership`; with `photo_alone`, of the photo, and it may give (edge, orientation).
    photo_alone : bool
        Withhold the masks, and score edges by ODS, OIS and AP. Edge maps imply it.
    report : str or Path, optional
        A folder to write the page `index.html` in.
    mask_alone : bool
        Withhold the photos.
    degrade : bool
        Repeat under growing JPEG compression, blur and noise.
    plot : str or Path, optional
        An SVG file for the figures of `degrade`, or the oriented curves of edges.
    complete, masks, owners, mask_kind, repair, min_score, parts, jobs, progress : optional
        As for `train`.
    backbone, device : optional
        As for `load_model`.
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
    options = MaskOptions(1, mask_kind, repair, min_score, parts)
    data = LabelledFolders.of(folders, masks, owners, options)
    others = open_predictions(predictions, data)
    stored = [each for each in others.values() if isinstance(each, PredictionFolder)]
    by_edges = photo_alone or any(each.has_edges for each in stored)
    if (degrade or mask_alone) and (by_edges or stored):
        raise InputError("`degrade=True` and `mask_alone=True` are for models that are given masks")
    named = by_name("fast" if model is None and not others else model)
    methods: dict[str, Method] = {
        name: load_any_model(each, by_edges, backbone, device) for name, each in named.items()
    }
    methods |= {name + "/" * (name in methods): each for name, each in others.items()}
    if not methods:
        raise InputError("give a `model=` or `predictions=` to evaluate")
    if degrade:
        require_photos(data)
    guard = Guard(Rule.OURS_ONLY.unless(force), [*data.files(), *files_of(methods)])
    page = guard.claim(Path(report) / PAGE_NAME, _REPORT) if report else None
    chart = guard.claim(Path(plot), CHART) if plot and (degrade or by_edges) else None
    notes = [*data.notes, *(line for each in stored for line in each.notes)]

    if by_edges:
        tables = score_edges(data, methods, jobs, progress)
        summary = summarise_edges(tables)
        summary["read"] = [f"Scored the edges of {counted(summary['images'], 'image')}.", *notes]
        draw, render = (
            partial(curves_chart, tables, "oriented"),
            partial(edges_page, summary, tables),
        )
    else:
        score_all = partial(
            score_folders, data, methods, complete=complete, jobs=jobs, progress=progress
        )
        scored = score_all(alter=without_photo if mask_alone else None)
        summary = summarise(
            scored, {n: getattr(each, "digest", None) for n, each in methods.items()}
        )
        readings = Readings.of(image.reading for image in scored).lines()
        summary["read"] = [*readings, *notes, *_conditions(scored, mask_alone)]
        summary["mask_alone"] = mask_alone
        if degrade:
            summary["degraded"] = degraded_figures(score_all, scored, list(methods))
        draw, render = (
            partial(degradation_chart, summary),
            partial(evaluation_page, summary, scored, jobs),
        )
    if chart:
        chart.write(draw().encode())
        summary["plot"] = str(chart.path)
    if page:
        page.write(render())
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
