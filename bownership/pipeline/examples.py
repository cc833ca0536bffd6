"""Reads labelled images as training examples."""

from collections.abc import Sequence
from functools import partial

from bownership.core.example import Example, LazyExample
from bownership.core.reading import Reading, Readings
from bownership.core.targets import find_targets
from bownership.cues.stations import stretch_of_cracks
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.samples import Sample
from bownership.datasets.truth import read_truth
from bownership.errors import InputError
from bownership.geometry.borders import Borders
from bownership.geometry.cuts import Parts, cut_borders, cuts_between
from bownership.models.features import CueSources
from bownership.workers import Progress, run_all

_MOST_VARIANTS, _BACKBONE_RUNS = 6, 400  # of each photo, and for each folder


def folder_examples(
    samples: Sequence[Sample], complete: bool = False, sources: CueSources | None = None
) -> list[LazyExample]:
    variants = max(1, min(_MOST_VARIANTS, _BACKBONE_RUNS // len(samples)))
    read = partial(read_example, complete=complete, sources=sources, variants=variants)
    return [LazyExample(partial(read, sample), image_weight(samples)) for sample in samples]


def image_weight(folder: Sequence[Sample]) -> float:
    """A small folder's images count for more, so that a large folder does not drown it."""
    return float(len(folder) ** -0.5)


def read_example(
    sample: Sample, complete: bool = False, sources: CueSources | None = None, variants: int = 1
) -> Example | None:
    """With the `sources` of a learned model's cues, it has a target for each stretch."""
    image = sample.read()
    labellings, borders, features = read_truth(sample, image).labellings, image.borders, []
    if not labellings or not len(borders):
        return None
    if sources:
        borders = stretches(borders).borders
    if sources and sources.backbones:
        if image.photo is None:
            raise InputError(f"{image.source.mask}: has no photo, which this kind of model needs")
        features = sources.variants(image.photo, variants)
    return Example(borders, image.photo, find_targets(borders, labellings, complete), features)


def stretches(borders: Borders) -> Parts:
    return cut_borders(borders, cuts_between(borders, stretch_of_cracks(borders)))


def describe_masks(data: LabelledFolders, jobs: int | None, progress: Progress) -> list[str]:
    """Reads each once, so that a user sees a misreading before a long run, and not after it."""
    samples = [sample for listed in data.samples.values() for sample in listed]
    readings = run_all(_reading_of, samples, jobs, progress, "Reading the masks")
    return [*Readings.of(readings).lines(), *data.notes]


def _reading_of(sample: Sample) -> Reading | None:
    return sample.read().reading
