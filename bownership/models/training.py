"""Trains the `fast` and `deep` models.

A fifth of the images is held out at first, to calibrate the probabilities. The networks then finish
their training on every image.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

import numpy as np

from bownership.arrays import Array
from bownership.core.example import LazyExample
from bownership.cues.groups import CUE_GROUPS, photo_groups
from bownership.errors import InputError
from bownership.models.augmentation import View, make_views
from bownership.models.calibration import calibrated
from bownership.models.contour import ContourModel
from bownership.models.inputs import Scaling, measure_scaling, prepare_inputs
from bownership.models.kinds import KIND_CUES
from bownership.models.learned import LearnedModel
from bownership.models.network import LayerSizes, Run, widened
from bownership.models.objective import Objective
from bownership.models.stretch_network import OUTPUTS, stretch_shapes
from bownership.networks.optimiser import Optimiser, Weights, initial_weights
from bownership.workers import Progress, available_cores, no_progress, one_blas_thread, run_all

_HELD_OUT_EVERY = 5
_HELD_OUT_UNTIL = 0.8  # of the steps
_SHARDS, _VIEWS_PER_SHARD = 2, 4  # fixed, so that the number of cores does not change the result
_VIEWS_EACH, _MOST_VIEWS_EACH = 16, 32
_MOST_VIEWS = 4000  # each takes about 0.3 MB
_SCALING_IMAGES = 200
_CALIBRATION_VIEWS = 500


@dataclass(frozen=True)
class Recipe:
    steps: int
    networks: int = 1
    size: LayerSizes = field(default_factory=LayerSizes)
    rate: float = 4e-3
    decay: float = 0.1
    dropout: float = 0.1
    hide_group: float = 0.05  # how often each group of cues is withheld
    hide_photo: float = 0.25
    object_odds: float = 0.45  # of drawing a view with an object mask, against any other view
    objective: Objective = field(default_factory=Objective)

    @classmethod
    def for_images(cls, count: int, adapting: bool, steps: int | None = None) -> Recipe:
        steps = steps or int(np.clip(9 * count, 180, 6000))
        return cls(steps, rate=1e-3 if adapting else 4e-3)


@dataclass(frozen=True)
class AugmentedExample:
    views: list[View]  # the first is the image as it is
    weight: float
    held_out: bool


def train_learned(
    sources: Sequence[LazyExample],
    kind: str,
    recipe: Recipe,
    start: LearnedModel | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> ContourModel:
    """Train from scratch, or go on from `start`."""
    groups = tuple(dict.fromkeys((*KIND_CUES[kind], *(start.cues if start else ()))))
    views = min(_VIEWS_EACH * len(sources), _MOST_VIEWS)
    images = augment(sources, groups, views, seed, jobs, progress)
    return fit(images, kind, recipe, start, seed, progress)


def augment(
    sources: Sequence[LazyExample],
    groups: Sequence[str],
    views: int,
    seed: int,
    jobs: int | None,
    progress: Progress,
) -> list[AugmentedExample]:
    """Measure views of every example; more of those that are drawn more often."""
    weights = np.array([source.weight for source in sources])
    counts = np.clip(np.rint(views * weights / weights.sum()), 1, _MOST_VIEWS_EACH).astype(int)
    tasks = [(source, int(counts[index]), (seed, index)) for index, source in enumerate(sources)]
    measured = run_all(partial(_measure, groups), tasks, jobs, progress, "Measuring")
    found = [(source, seen) for source, seen in zip(sources, measured, strict=True) if seen]
    if not found:
        raise InputError("no border has a label with an owner")
    return [
        AugmentedExample(
            seen,
            source.weight,
            not source.pseudo_labelled and place % _HELD_OUT_EVERY == _HELD_OUT_EVERY - 1,
        )
        for place, (source, seen) in enumerate(found)
    ]


def fit(
    images: Sequence[AugmentedExample],
    kind: str,
    recipe: Recipe,
    start: LearnedModel | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> ContourModel:
    rng = np.random.default_rng(seed)
    scaling = _scaling(images, rng)
    model = _going_on(start, scaling, rng) if start else _untrained(kind, scaling, recipe, rng)
    if any(image.views[0].targets.occlusion_weight.any() for image in images):
        model = replace(model, knows_occlusion=True)
    if model.backbone_names:  # it cannot run without a photo anyway
        recipe = replace(recipe, hide_photo=0)
    optimisers = [Optimiser(weights, recipe.decay) for weights in model.networks]
    model = replace(model, networks=[optimiser.weights for optimiser in optimisers])
    switch = int(_HELD_OUT_UNTIL * recipe.steps)
    odds = np.array([image.weight * (not image.held_out) for image in images])
    with one_blas_thread(), ThreadPoolExecutor(available_cores()) as threads:
        for step in range(recipe.steps):
            progress("Training", step, recipe.steps)
            if step == switch:
                model = replace(model, crf=calibrated(model, _held_out_views(images)))
                odds = np.array([image.weight * (1 + image.held_out) for image in images])
            rate = recipe.rate * min((step + 1) / 30, 1, (1 - step / recipe.steps) / 0.7)
            gradient = partial(_gradient, model.scaling, images, odds / odds.sum(), recipe)
            started = [
                threads.map(partial(gradient, each.weights), rng.spawn(_SHARDS))
                for each in optimisers
            ]
            for optimiser, parts in zip(optimisers, map(list, started), strict=True):
                optimiser.step({name: sum(part[name] for part in parts) for name in parts[0]}, rate)
    progress("Training", recipe.steps, recipe.steps)
    # A model file holds half precision; rounding here makes the saved model the same as this one.
    return ContourModel.unpack(*model.pack())


def _measure(groups: Sequence[str], task: tuple[LazyExample, int, tuple[int, int]]) -> list[View]:
    source, count, seed = task
    example = source.read()
    if example is None or not (
        example.targets.owner_weight.any() or example.targets.occlusion_weight.any()
    ):
        return []
    return make_views(example, groups, count, np.random.default_rng(seed))


def _scaling(images: Sequence[AugmentedExample], rng: np.random.Generator) -> Scaling:
    """From views of both kinds of mask, and first from the images that have the most cues."""
    order = sorted(rng.permutation(len(images)), key=lambda n: -len(images[n].views[0].cues.tables))
    views = (images[index].views for index in order[:_SCALING_IMAGES])
    return measure_scaling([view.cues for each in views for view in each[:2]])


def _untrained(
    kind: str, scaling: Scaling, recipe: Recipe, rng: np.random.Generator
) -> ContourModel:
    shapes = stretch_shapes(recipe.size, scaling)
    networks = [initial_weights(shapes, rng) for _ in range(recipe.networks)]
    crf = np.tile([1.0, recipe.objective.pairwise], (2, 1))
    return ContourModel(kind, recipe.size, scaling, networks, crf, knows_occlusion=False)


def _going_on(start: LearnedModel, found: Scaling, rng: np.random.Generator) -> ContourModel:
    """Cues and layers that it lacks are added, and have no effect at first."""
    scaling = dict(sorted((found | start.scaling).items()))
    new = initial_weights(stretch_shapes(start.size, scaling), rng)
    new |= {name: 0 * new[name] for name in OUTPUTS}
    networks = [new | widened(weights, start.scaling, scaling) for weights in start.networks]
    crf = start.crf if isinstance(start, ContourModel) else np.ones((2, 2))
    needed = {key: rows for key, rows in found.items() if key[1] == ContourModel.needed_group}
    partner = start.partner and _going_on(start.partner, needed, rng)
    return ContourModel(
        start.kind, start.size, scaling, networks, crf, start.knows_occlusion, partner
    )


def _gradient(
    scaling: Scaling,
    images: Sequence[AugmentedExample],
    odds: Array,
    recipe: Recipe,
    weights: Weights,
    rng: np.random.Generator,
) -> Weights:
    chosen = [images[index].views for index in rng.choice(len(images), _VIEWS_PER_SHARD, p=odds)]
    views = [_draw(choices, recipe.object_odds, rng) for choices in chosen]
    inputs = prepare_inputs(
        [view.cues for view in views], scaling, [_hide(scaling, recipe, rng) for _ in views]
    )
    return recipe.objective.gradient(Run(weights, recipe.dropout, rng), inputs, views)


def _draw(views: Sequence[View], object_odds: float, rng: np.random.Generator) -> View:
    odds = np.where([view.of_objects for view in views], object_odds, 1)
    return views[int(rng.choice(len(views), p=odds / odds.sum()))]


def _hide(scaling: Scaling, recipe: Recipe, rng: np.random.Generator) -> set[str]:
    """The groups of cues to withhold from one view, as dropout does with units."""
    groups = [group for group in CUE_GROUPS if any(group == key[1] for key in scaling)]
    hidden = {group for group in groups if rng.random() < recipe.hide_group}
    return hidden | photo_groups(groups) if rng.random() < recipe.hide_photo else hidden


def _held_out_views(images: Sequence[AugmentedExample]) -> list[View]:
    """Each image as it is, and then their other views in turn."""
    turns = zip_longest(*(image.views for image in images if image.held_out))
    return [view for turn in turns for view in turn if view][:_CALIBRATION_VIEWS]
