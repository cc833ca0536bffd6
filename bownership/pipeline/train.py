"""Trains a model on data folders."""

from collections.abc import Sequence
from pathlib import Path

from bownership.backbones.runtime import Runtime
from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions
from bownership.datasets.label_files import LabelledFolders
from bownership.detectors.base import EdgeModel
from bownership.detectors.loading import load_edge_model
from bownership.errors import InputError
from bownership.models.base import Model
from bownership.models.features import CueSources
from bownership.models.kinds import KIND_CUES, KINDS
from bownership.models.learned import LearnedModel
from bownership.models.loading import ModelInput, load_model
from bownership.models.paper import PaperModel, train_paper
from bownership.models.training import Recipe, train_learned
from bownership.pipeline.examples import folder_examples
from bownership.pipeline.train_edges import train_edges
from bownership.workers import Progress, no_progress

EDGES = EdgeModel.kind


def train(
    folders: str | Path | Sequence[str | Path],
    kind: str | None = None,
    *,
    start: ModelInput | EdgeModel | None = None,
    seed: int = 0,
    steps: int | None = None,
    complete: bool = False,
    masks: str | Path | None = None,
    owners: str | Path | None = None,
    mask_kind: str | None = None,
    repair: bool = True,
    min_score: float = DEFAULT_MIN_SCORE,
    parts: bool = False,
    backbone: str | Path | None = None,
    device: str | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Model | EdgeModel:
    """Train a model on labelled data folders. The same folders and seed give the same model.

    Parameters
    ----------
    folders : str, Path, or a list of them
    kind : str, optional
        "paper", "fast", "deep", or "edges" for an edge model. The default is the kind of `start`,
        or else "fast".
    start : str, Path, Model or EdgeModel, optional
        A model of the same kind to go on from. This is best with few images.
    seed : int
    steps : int, optional
        How long to train. The default grows with the number of images.
    complete : bool
        Every occlusion is labelled, so a blank border is an example of none.
    masks, owners : str or Path, optional
        Stand in for each folder's `masks/` and `owners.csv`.
    mask_kind, repair, min_score, parts : optional
        As for `label`. The default is what each image's annotation was made with.
    backbone, device : optional
        As for `load_model`. The default is what `start` has.
    jobs : int, optional
        How many cores to use. The default is all.
    progress : callable, optional
        Is called with a stage's name, the steps done, and the steps in all.

    Returns
    -------
    Model or EdgeModel

    Warns
    -----
    UnusedLabelWarning
        For labels that are not used.

    Examples
    --------
    >>> model = bownership.train("samples", start="fast", steps=2, jobs=1)
    >>> bownership.label(photo, mask, model).model
    'fast'
    """
    first = load_start(start, kind, backbone, device)
    runtime = first.runtime if first else Runtime.of(backbone, device)
    options = MaskOptions(1, mask_kind, repair, min_score, parts)
    data = LabelledFolders.of(folders, masks, owners, options)
    return train_on(data, kind, first, runtime, seed, steps, complete, jobs, progress)


def load_start(
    start: ModelInput | EdgeModel | None,
    kind: str | None,
    backbone: str | Path | None,
    device: str | None,
) -> Model | EdgeModel | None:
    if start is None:
        return None
    if isinstance(start, Model | EdgeModel):
        return start.placed(backbone, device)
    return (load_edge_model if kind == EDGES else load_model)(start, backbone, device)


def train_on(
    data: LabelledFolders,
    kind: str | None,
    first: Model | EdgeModel | None,
    runtime: Runtime,
    seed: int,
    steps: int | None,
    complete: bool,
    jobs: int | None,
    progress: Progress,
) -> Model | EdgeModel:
    kind = kind or (first.kind if first else "fast")
    if kind not in (*KINDS, EDGES):
        raise InputError(f"`kind=` must be one of {', '.join([*KINDS, EDGES])}, not {kind!r}")
    if first and (first.kind != kind or isinstance(first, PaperModel)):
        raise InputError(f"a {kind} model cannot start from a {first.kind} model; see `kind=`")
    if kind == EDGES:
        head = first if isinstance(first, EdgeModel) else None
        return train_edges(data, head, runtime, seed, steps, complete, progress)
    planned = CueSources(KIND_CUES[kind], runtime=runtime) if kind in KIND_CUES else None
    jobs = planned.prepare_run(jobs) if planned else jobs
    sources = [
        source
        for samples in data.samples.values()
        for source in folder_examples(samples, complete, planned)
    ]
    if kind not in KIND_CUES:
        return train_paper(sources, seed, jobs, progress)[0]
    recipe = Recipe.for_images(len(sources), first is not None, steps)
    begin = first if isinstance(first, LearnedModel) else None
    return train_learned(sources, kind, recipe, begin, seed, jobs, progress).on(runtime)
