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
    samples = list_labelled(data / "berkeley/train")
    if kind == "fast":
        return [partial(read_example, sample, True, BY_STRETCH) for sample in samples]
    paths = [sample.photo for sample in samples]
    seen = _seen(STAND_IN, paths, cache, progress, BERKELEY_VARIANTS)
    return [partial(_berkeley, *each) for each in zip(samples, seen, strict=True)]


def nyu(data, cache, kind, progress):
    samples = list_labelled(data / "nyu/train")
    seen = _seen("deep", [sample.photo for sample in samples], cache, progress)
    return [partial(_nyu, *each) for each in zip(samples, seen, strict=True)]


def bsds(data, cache, kind, progress):
    """Each segmentation that people drew, and one from the edges."""
    images = [image for part in ("val", "test") for image in bsds_images(data / "bsds500" / part)]
    seen = _seen("deep", [path for path, _ in images], cache, progress)
    return [
        partial(_bsds, number, path, mask, seen[number])
        for number, (path, masks) in enumerate(images)
        for mask in [*masks, None]
    ]


def corel(data, cache, kind, progress):
    mapped = pseudo_labelled(load_edge_model("deep"), corel_photos(data, cache), cache, progress)
    return [partial(_corel, *each) for each in enumerate(mapped)]


def synthetic(data, cache, kind, progress):
    return [partial(synthetic_example, seed) for seed in range(SYNTHETIC_SCENES)]


def _berkeley(sample, seen):
    return replace(read_example(sample, True, BY_STRETCH), features=_features(*seen))


def _nyu(sample, seen):
    if (example := read_example(sample, False, BY_STRETCH)) is None:
        return None
    [features] = _features(*seen)
    guess = pseudo_labels.from_both(
        sample.read().borders, features[EDGE_MAPS], example.photo, features
    )
    targets = pseudo_labels.filled_in(example.targets, guess)
    return replace(example, targets=targets, features=[features])


def _bsds(number, path, mask, seen):
    [features], photo = _features(*seen), read_photo(path).image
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


def _corel(number, mapped):
    maps = _maps(mapped.targets)
    if not len(borders := pseudo_labels.regions_from_edges(maps, number)):
        return None
    return Example(
        stretches(borders).borders, mapped.photo, pseudo_labels.from_edges(borders, maps)
    )


def _seen(edge_model, paths, cache, progress, variants=1):
    """Each photo's edge maps and grids. The readers run in workers, which cannot use PyTorch."""
    photos = [standard_size(read_photo(path).image) for path in paths]
    mapped = pseudo_labelled(load_edge_model(edge_model), photos, cache, progress)
    return [
        (each.targets, [cached_features(path, cache, variant) for variant in range(variants)])
        for path, each in zip(paths, mapped, strict=True)
    ]


def _maps(targets):
    maps = np.array(targets[:PLANES], np.float32)
    maps[TOWARD] /= np.maximum(maps[EDGE], 1e-3)
    return Features(np.ascontiguousarray(np.moveaxis(maps, 0, 2), np.float16), 1)


def _features(targets, grids):
    maps = _maps(targets)
    return [{BACKBONE.name: grid, EDGE_MAPS: maps} for grid in grids]
