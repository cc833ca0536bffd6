"""Trains the head of the `deep` edge model. The backbones stay frozen."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.backbones.runtime import half_precision
from bownership.backbones.sam2 import Sam2Tiny
from bownership.detectors.contours import EDGE_WEIGHT
from bownership.detectors.fitting import contour_loss, minimise
from bownership.detectors.head import EdgeHead, normalised, run_head
from bownership.detectors.layers import TorchLayers, colour_planes
from bownership.detectors.views import placed_targets, random_placement, view_size
from bownership.geometry.sizes import Size
from bownership.networks.optimiser import initial_weights
from bownership.photo_changes import random_quality, warp
from bownership.workers import Progress, no_progress, with_progress

_STEPS_PER_IMAGE, _VIEWS_PER_IMAGE = 16, 6
_MOST_VIEWS = 300  # in memory at once
# Most views are zoomed in, so this shows things at about the scale at which they are seen in use.
_TRAINING_PATCHES = {Sam2Tiny.name: 384}


@dataclass(frozen=True)
class EdgeExample:
    photo: Image.Image  # at the standard size
    targets: Array  # (5, H, W), as `detectors.contours` describes


@dataclass(frozen=True)
class HeadRecipe:
    steps: int
    views: int  # whose features are held at once; each takes 11 MB
    rounds: int = 1  # each has new views
    batch: int = 2
    widths: tuple[int, ...] = (16, 48, 64, 96, 96)
    rate: float = 2e-3
    decay: float = 0.7
    dropout: float = 0.5  # of the backbones' channels

    @classmethod
    def for_images(cls, count: int, has_start: bool, steps: int | None) -> HeadRecipe:
        steps = steps or int(np.clip(_STEPS_PER_IMAGE * count, 200, 6000))
        views = min(_VIEWS_PER_IMAGE * count, -(-steps // 2))
        rounds = -(-views // _MOST_VIEWS)
        return cls(steps, -(-views // rounds), rounds, rate=cls.rate / (4 if has_start else 1))


@dataclass(frozen=True)
class View:
    size: Size
    tensors: list[Any]  # on the device: the photo, the targets, and each grid


def train_head(
    draw: Callable[[np.random.Generator], EdgeExample],
    recipe: HeadRecipe,
    start: EdgeHead,
    seed: int = 0,
    progress: Progress = no_progress,
) -> EdgeHead:
    """`draw` gives a random example. `start` has the runtime, and any weights to go on from."""
    rng, held = np.random.default_rng(seed), list[View]()

    def views(step: int) -> list[View]:
        if step % -(-recipe.steps // recipe.rounds) == 0:
            held.clear()  # first, so that two rounds are never in memory together
            held.extend(make_views(draw, recipe.views, start, rng, progress))
        return held

    return fit_head(views, recipe, start, seed, progress)


def make_views(
    draw: Callable[[np.random.Generator], EdgeExample],
    count: int,
    model: EdgeHead,
    rng: np.random.Generator,
    progress: Progress = no_progress,
) -> list[View]:
    device = model.backbones[0].network().device
    import torch

    views = []
    for _ in with_progress(range(count), count, progress, "Running the backbones"):
        example = draw(rng)
        size, placement = view_size(example.photo.size), random_placement(example.photo.size, rng)
        photo = random_quality(warp(example.photo, placement, size, Image.Resampling.BICUBIC), rng)
        targets = placed_targets(torch.tensor(example.targets)[None], placement[None], size)[0]
        own = [each.half().to(device) for each in (torch.tensor(colour_planes(photo)), targets)]
        views.append(View(size, [*own, *training_grids(model, photo)]))
    return views


def training_grids(model: EdgeHead, photo: Image.Image) -> list[Any]:
    """What `run_head` takes, in half precision."""
    with half_precision(model.backbones[0].network().device):
        grids = [
            grid
            for each in model.backbones
            for grid in each.tensors([each.pixels(photo, _TRAINING_PATCHES.get(each.name))])
        ]
    return [normalised(grid[0]).bfloat16() for grid in grids]


def fit_head(
    views: Callable[[int], Sequence[View]],
    recipe: HeadRecipe,
    start: EdgeHead,
    seed: int = 0,
    progress: Progress = no_progress,
) -> EdgeHead:
    """`views` gives those to draw from at each step."""
    device, rng = start.backbones[0].network().device, np.random.default_rng([seed, 1])
    import torch

    def batch(step: int) -> list[Any]:
        held = views(step)
        size = held[int(rng.integers(len(held)))].size
        alike = [view.tensors for view in held if view.size == size]
        chosen = (alike[index] for index in rng.integers(len(alike), size=recipe.batch))
        return [torch.stack(column) for column in zip(*chosen, strict=True)]

    def loss(layers: TorchLayers, step: int) -> Any:
        photos, targets, *grids = batch(step)
        precision = half_precision(device)
        if isinstance(precision, nullcontext):
            grids = [grid.float() for grid in grids]
        with precision:
            scores = run_head(layers, photos.float(), grids, recipe.dropout)
        return contour_loss(scores.float(), targets.float(), EDGE_WEIGHT)

    weights = start.weights or initial_weights(start.weight_shapes(), np.random.default_rng(seed))
    trained = minimise(
        loss, weights, device, recipe.steps, recipe.rate, recipe.decay, seed, progress
    )
    return replace(start, weights=trained, file=None)
