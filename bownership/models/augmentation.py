"""Random views of a training image: other crops, aspects, colours and picture qualities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.example import Example
from bownership.core.features import FeatureSet
from bownership.core.labelling import Labelling, nearest_sides
from bownership.core.targets import Targets
from bownership.cues.tables import Cues, measure_cues
from bownership.geometry.borders import trace_borders
from bownership.geometry.sizes import AREA_IN_UNITS
from bownership.photo_changes import random_quality, warp

_ATTEMPTS = 5


@dataclass(frozen=True)
class View:
    cues: Cues
    targets: Targets


def make_views(
    example: Example, groups: Sequence[str], count: int, rng: np.random.Generator
) -> list[View]:
    """The image as it is, and then up to `count - 1` random views that have a label in them."""
    borders, photo, targets = example.borders, example.photo, example.targets
    variants: Iterator[FeatureSet] = cycle(example.features or [{}])
    views = [View(_compact(measure_cues(groups, borders, photo, next(variants))), targets)]
    if count == 1:
        return views
    height, width = borders.regions.mask.shape
    # Pillow warps 32-bit integers, which the mask's own ids may not fit.
    regions = Image.fromarray(borders.regions.on_grid(*_bounded(height, width)).astype(np.int32))
    if photo is not None:
        photo = photo.resize(regions.size, Image.Resampling.BICUBIC)
    for _ in range(_ATTEMPTS * count):
        if len(views) == count:
            break
        placement, size = _random_crop(width / height, rng)
        mask = np.asarray(warp(regions, placement, size, Image.Resampling.NEAREST))
        seen = trace_borders(mask)
        points = (seen.middles() / size @ placement[:, :2].T + placement[:, 2]) * (width, height)
        first, second = borders.regions.ids[seen.side_ids].T
        origins = Labelling(points, first, second, np.ones(len(seen), bool))
        reach = max(4, 4 * borders.regions.unit)
        seen_targets = targets.at_sides(nearest_sides(borders, origins, reach))
        if not seen_targets.owner_weight.any():
            continue
        picture = photo and random_quality(
            warp(photo, placement, size, Image.Resampling.BICUBIC), rng
        )
        features = {n: replace(f, placement=placement) for n, f in next(variants).items()}
        cues = measure_cues(groups, seen, picture, features)
        views.append(View(_compact(cues), seen_targets))
    return views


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
