"""Random views of a training image: other crops, colours, picture qualities and kinds of mask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.example import Example
from bownership.core.features import FeatureSet
from bownership.core.targets import Targets
from bownership.cues.tables import Cues, measure_cues
from bownership.geometry.borders import Borders, trace_borders
from bownership.geometry.sizes import AREA_IN_UNITS
from bownership.models.object_masks import REST, object_mask, whole_objects
from bownership.models.view_targets import TargetSource
from bownership.photo_changes import random_quality, warp

_ATTEMPTS = 5
_OBJECT_SHARE = 0.55  # of the views
_JOINED_SHARE = 0.25  # of those, where the parts of an object are one region
# In a label image, 0 may be a region like any other, or the rest may not be 0.
_MISLEADING_SHARE = 0.1


@dataclass(frozen=True)
class View:
    cues: Cues
    targets: Targets  # for each stretch
    of_objects: bool = False  # its mask was made into an object mask


def make_views(
    example: Example, groups: Sequence[str], count: int, rng: np.random.Generator
) -> list[View]:
    """The image as it is, and then up to `count - 1` random views that have a label in them."""
    variants: Iterator[FeatureSet] = cycle(example.features or [{}])
    regions, photo = example.borders.regions, example.photo
    drawn = TargetSource(example, np.arange(len(regions)))
    whole = trace_borders(regions.mask, example.borders.unlabelled)
    cues = measure_cues(groups, whole, photo, next(variants))
    views = [View(_compact(cues), drawn.targets_for(whole, drawn.ids, np.eye(2, 3)))]
    if count == 1:
        return views
    joined = TargetSource(example, whole_objects(example.borders, example.targets))
    height, width = regions.mask.shape
    ids = Image.fromarray(regions.on_grid(*_bounded(height, width)).astype(np.int32))
    if photo is not None:
        photo = photo.resize(ids.size, Image.Resampling.BICUBIC)
    for _ in range(_ATTEMPTS * count):
        if len(views) == count:
            break
        placement, size = _random_crop(width / height, rng)
        cropped = np.asarray(warp(ids, placement, size, Image.Resampling.NEAREST))
        seen, source, of_objects = _random_mask(cropped, drawn, joined, rng)
        if not len(seen):
            continue
        targets = source.targets_for(seen, seen.regions.ids, placement)
        if not targets.owner_weight.any():
            continue
        picture = photo and random_quality(
            warp(photo, placement, size, Image.Resampling.BICUBIC), rng
        )
        features = {n: replace(f, placement=placement) for n, f in next(variants).items()}
        views.append(
            View(_compact(measure_cues(groups, seen, picture, features)), targets, of_objects)
        )
    return views


def _random_mask(
    regions: Array, drawn: TargetSource, joined: TargetSource, rng: np.random.Generator
) -> tuple[Borders, TargetSource, bool]:
    """`regions` has each pixel's place among the example's regions."""
    is_misleading = rng.random() < _MISLEADING_SHARE
    if rng.random() < _OBJECT_SHARE:
        source = joined if rng.random() < _JOINED_SHARE else drawn
        mask = object_mask(source.ids[regions], source.in_front, rng)
        return trace_borders(mask, None if is_misleading else REST), source, True
    rest = int(rng.choice(drawn.ids)) if is_misleading else REST
    return trace_borders(drawn.ids[regions], rest), drawn, False


def _bounded(height: int, width: int) -> tuple[int, int]:
    scale = min(1, np.sqrt(2 * AREA_IN_UNITS / (height * width)))
    return max(1, round(height * scale)), max(1, round(width * scale))


def _random_crop(aspect: float, rng: np.random.Generator) -> tuple[Array, tuple[int, int]]:
    """A map from shares of the view to shares of the image, and the view's size in pixels."""
    shares = rng.uniform(0.65, 1, 2)
    if rng.random() < 0.15:
        shares = np.array([1, rng.uniform(0.4, 0.65)])  # as wide as a street photo
    angle = rng.normal(0, 0.06)
    turn = np.array(
        [[np.cos(angle), -np.sin(angle) / aspect], [np.sin(angle) * aspect, np.cos(angle)]]
    )
    linear = turn * shares
    linear /= max(1, np.abs(linear).sum(axis=1).max())
    centre = 0.5 + rng.uniform(-0.5, 0.5, 2) * (1 - np.abs(linear).sum(axis=1))
    view_aspect = aspect * shares[0] / shares[1] * np.exp(rng.normal(0, 0.12))
    size = np.maximum(16, np.sqrt(AREA_IN_UNITS * np.array([view_aspect, 1 / view_aspect])))
    return np.column_stack([linear, centre - linear.sum(axis=1) / 2]), (int(size[0]), int(size[1]))


def _compact(cues: Cues) -> Cues:
    """Half precision, because training holds thousands of views."""
    return replace(cues, tables={key: t.astype(np.float16) for key, t in cues.tables.items()})
