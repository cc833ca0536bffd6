"""Trains a model on data folders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bownership.backbones.dinov2 import Backbone, load_backbone
from bownership.core.targets import find_targets
from bownership.datasets.samples import Sample, list_labelled
from bownership.datasets.truth import read_truth
from bownership.errors import InputError
from bownership.models.base import Example, LazyExample, Model
from bownership.models.learned import LearnedModel
from bownership.models.loading import KINDS, ModelInput, load_model
from bownership.models.paper import train_paper
from bownership.models.training import Recipe, train_learned
from bownership.workers import Progress, no_progress

_MOST_VARIANTS, _BACKBONE_RUNS = 6, 400  # of each photo, and for each folder


def train(
    folders: str | Path | Sequence[str | Path],
    kind: str | None = None,
    *,
    start: ModelInput | None = None,
    seed: int = 0,
    steps: int | None = None,
    complete: bool = False,
    masks: str | Path | None = None,
    owners: str | Path | None = None,
    backbone: str | Path | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Model:
    """Train a `paper`, `fast` or `deep` model. The same folders and seed give the same model.

    `start` is a model of the same kind to go on from. `complete` says that every occlusion is
    labelled, so that a blank border is an example of none. `masks` and `owners` stand in for a
    folder's `masks/` and `owners.csv`.
    """
    first = None if start is None else load_model(start)
    kind = kind or (first.kind if first else "fast")
    if kind not in KINDS:
        raise InputError(f"the kind must be one of {', '.join(KINDS)}, not {kind!r}")
    if first and (first.kind != kind or kind == "paper"):
        raise InputError(f"a {kind} model cannot start from a {first.kind} model; see --kind")
    network = load_backbone(backbone) if kind == "deep" else None
    examples = []
    for folder in [folders] if isinstance(folders, str | Path) else folders:
        samples = list_labelled(
            Path(folder), Path(masks) if masks else None, Path(owners) if owners else None
        )
        examples += folder_examples(samples, complete, network)
    if kind == "paper":
        return train_paper(examples, seed, jobs, progress)[0]
    recipe = Recipe.for_images(len(examples), first is not None, steps)
    begin = first if isinstance(first, LearnedModel) else None
    # PyTorch already uses every core, and does not survive a fork.
    return train_learned(examples, kind, recipe, begin, seed, 1 if network else jobs, progress)


def folder_examples(
    samples: Sequence[Sample], complete: bool = False, backbone: Backbone | None = None
) -> list[LazyExample]:
    variants = max(1, min(_MOST_VARIANTS, _BACKBONE_RUNS // len(samples)))
    read = partial(read_example, complete=complete, backbone=backbone, variants=variants)
    # A small folder's images count for more, so that a large folder does not drown it.
    return [LazyExample(partial(read, sample), len(samples) ** -0.5) for sample in samples]


def read_example(
    sample: Sample, complete: bool = False, backbone: Backbone | None = None, variants: int = 1
) -> Example | None:
    image = sample.read()
    labellings = read_truth(sample, image).labellings
    if not labellings or not len(image.borders):
        return None
    features = []
    if backbone:
        if image.photo is None:
            raise InputError(f"{image.source.mask}: has no photo, which the deep model needs")
        features = [backbone.variant(image.photo, number) for number in range(variants)]
    targets = find_targets(image.borders, labellings, complete)
    return Example(image.borders, image.photo, targets, features)
