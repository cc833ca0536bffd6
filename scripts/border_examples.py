"""The examples that train `fast` and `deep`. None is a photo of berkeley/test or nyu/test.

An edge model is surer and more often right on a photo that it was trained on than on a user's. So
Berkeley's photos get the stand-in's maps as cues, and those of bsds500/val get none.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pseudo_labels
from backbone_cache import BACKBONE, cached_features
from edge_examples import STAND_IN
from edge_student import corel_photos, pseudo_labelled
from segmentation_measures import bsds_images
from synthetic_scenes import synthetic_example

from bownership import load_edge_model
from bownership.core.example import Example
from bownership.core.features import Features
from bownership.cues.groups import EDGE_MAPS
from bownership.cues.picture import standard_size
from bownership.datasets.label_files import list_labelled
from bownership.detectors.contours import EDGE, PLANES, TOWARD
from bownership.files.images import read_photo
from bownership.geometry.borders import trace_borders
from bownership.models.features import CueSources
from bownership.pipeline.examples import read_example, stretches

SYNTHETIC_SCENES = 600
BERKELEY_VARIANTS = 4  # of each photo's backbone features
BY_STRETCH = CueSources(())


def berkeley(data, cache, kind, progress):
    def read(sample, mapped):
        example = read_example(sample, True, BY_STRETCH)
        if mapped is None:
            return example
        variants = range(BERKELEY_VARIANTS)
        return replace(
            example, features=[_features(sample.photo, cache, mapped, n) for n in variants]
        )

    samples = list_labelled(data / "berkeley/train")
    if kind == "fast":
        return [partial(read, sample, None) for sample in samples]
    photos = _photos(sample.photo for sample in samples)
    maps = _mapped(cache / STAND_IN, photos, cache, "berkeley", progress)
    return [partial(read, *each) for each in zip(samples, maps, strict=True)]


def nyu(data, cache, kind, progress):
    def read(sample, mapped):
        example, features = (
            read_example(sample, False, BY_STRETCH),
            _features(sample.photo, cache, mapped),
        )
        if example is None:
            return None
        guess = pseudo_labels.from_both(
            sample.read().borders, features[EDGE_MAPS], example.photo, features
        )
        targets = pseudo_labels.filled_in(example.targets, guess)
        return replace(example, targets=targets, features=[features])

    samples = list_labelled(data / "nyu/train")
    maps = _mapped("deep", _photos(sample.photo for sample in samples), cache, "nyu", progress)
    return [partial(read, *each) for each in zip(samples, maps, strict=True)]


def bsds(data, cache, kind, progress):
    """Each segmentation that people drew, and one from the edges."""

    def read(number, path, mask):
        features, photo = _features(path, cache, mapped[number]), read_photo(path).image
        maps = features[EDGE_MAPS]
        borders = (
            pseudo_labels.regions_from_edges(maps, number) if mask is None else trace_borders(mask)
        )
        if not len(borders):
            return None
        targets = pseudo_labels.from_both(borders, maps, photo, features)
        if path.parts[-3] == "val":
            del features[EDGE_MAPS]
        return Example(stretches(borders).borders, photo, targets, [features])

    images = [image for part in ("val", "test") for image in bsds_images(data / "bsds500" / part)]
    mapped = _mapped("deep", _photos(path for path, _ in images), cache, "bsds", progress)
    return [
        partial(read, number, path, mask)
        for number, (path, masks) in enumerate(images)
        for mask in [*masks, None]
    ]


def corel(data, cache, kind, progress):
    def read(number, mapped):
        maps = _maps(mapped)
        if not len(borders := pseudo_labels.regions_from_edges(maps, number)):
            return None
        return Example(
            stretches(borders).borders, mapped.photo, pseudo_labels.from_edges(borders, maps)
        )

    mapped = _mapped("deep", corel_photos(data, cache), cache, "corel", progress)
    return [partial(read, *each) for each in enumerate(mapped)]


def synthetic(data, cache, kind, progress):
    return [partial(synthetic_example, seed) for seed in range(SYNTHETIC_SCENES)]


def _photos(paths):
    return [standard_size(read_photo(path).image) for path in paths]


def _mapped(edge_model, photos, cache, name, progress):
    model = load_edge_model(edge_model)
    return list(pseudo_labelled(model, photos, cache / model.digest / name, progress))


def _maps(mapped):
    maps = np.array(mapped.targets[:PLANES], np.float32)
    maps[TOWARD] /= np.maximum(maps[EDGE], 1e-3)
    return Features(np.ascontiguousarray(np.moveaxis(maps, 0, 2), np.float16), 1)


def _features(path, cache, mapped, variant=0):
    return {BACKBONE.name: cached_features(path, cache, variant), EDGE_MAPS: _maps(mapped)}
