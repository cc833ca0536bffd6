"""Reads labelled images as training examples."""

from collections.abc import Sequence
from functools import partial

from bownership.backbones.base import Backbone
from bownership.core.example import Example, LazyExample
from bownership.core.targets import find_targets
from bownership.datasets.samples import Sample
from bownership.datasets.truth import read_truth
from bownership.errors import InputError

_MOST_VARIANTS, _BACKBONE_RUNS = 6, 400  # of each photo, and for each folder


def folder_examples(
    samples: Sequence[Sample], complete: bool = False, backbones: Sequence[Backbone] = ()
) -> list[LazyExample]:
    variants = max(1, min(_MOST_VARIANTS, _BACKBONE_RUNS // len(samples)))
    read = partial(read_example, complete=complete, backbones=backbones, variants=variants)
    return [LazyExample(partial(read, sample), image_weight(samples)) for sample in samples]


def image_weight(folder: Sequence[Sample]) -> float:
    """A small folder's images count for more, so that a large folder does not drown it."""
    return float(len(folder) ** -0.5)


def read_example(
    sample: Sample, complete: bool = False, backbones: Sequence[Backbone] = (), variants: int = 1
) -> Example | None:
    image = sample.read()
    labellings = read_truth(sample, image).labellings
    if not labellings or not len(image.borders):
        return None
    features = []
    if backbones:
        if (photo := image.photo) is None:
            raise InputError(f"{image.source.mask}: has no photo, which this kind of model needs")
        features = [{b.name: b.variant(photo, n) for b in backbones} for n in range(variants)]
    targets = find_targets(image.borders, labellings, complete)
    return Example(image.borders, image.photo, targets, features)
