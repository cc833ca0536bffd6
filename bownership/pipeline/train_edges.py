"""Trains an edge model on data folders."""

import warnings

import numpy as np

from bownership.backbones.runtime import Runtime
from bownership.cues.picture import standard_size
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.samples import Sample
from bownership.detectors.base import EdgeModel
from bownership.detectors.contours import target_maps
from bownership.detectors.head import EdgeHead
from bownership.detectors.training import EdgeExample, HeadRecipe, train_head
from bownership.errors import InputError, UnusedLabelWarning
from bownership.pipeline.examples import image_weight, read_example
from bownership.workers import Progress, with_progress


def train_edges(
    data: LabelledFolders,
    first: EdgeModel | None,
    runtime: Runtime,
    seed: int,
    steps: int | None,
    complete: bool,
    progress: Progress,
) -> EdgeModel:
    if first and not isinstance(first, EdgeHead):
        raise InputError("`start=` must be deep, or a model from this kind of training")
    head = first if isinstance(first, EdgeHead) else EdgeHead(HeadRecipe.widths, {})
    start = head.on(runtime)
    start.prepare_run(1)
    listed = [(s, image_weight(samples)) for samples in data.samples.values() for s in samples]
    checked = with_progress(listed, len(listed), progress, "Reading")
    usable = [each for each in checked if read_edge_example(each[0], complete)]
    if not usable:
        raise InputError("no border has a label with an owner")
    odds = np.array([weight for _, weight in usable])

    def draw(rng: np.random.Generator) -> EdgeExample:
        sample = usable[rng.choice(len(usable), p=odds / odds.sum())][0]
        return read_edge_example(sample, complete) or draw(rng)

    recipe = HeadRecipe.for_images(len(usable), first is not None, steps)
    with warnings.catch_warnings(action="ignore", category=UnusedLabelWarning):  # said above
        return train_head(draw, recipe, start, seed, progress)


def read_edge_example(sample: Sample, complete: bool = False) -> EdgeExample | None:
    if (example := read_example(sample, complete)) is None:
        return None
    if example.photo is None:
        raise InputError(f"{sample.name}: has no photo, which an edge model needs")
    photo = standard_size(example.photo)
    return EdgeExample(photo, target_maps(example.borders, example.targets, photo.size))
