"""Trains the `fast` and `deep` models.

A fifth of the images is held out at first. The CRF is fitted to the networks' scores on those, so
it learns how far to trust scores on images that the networks have not seen. The networks then
finish their training on every image.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import autograd
import autograd.numpy as anp
import numpy as np

from bownership.arrays import Array
from bownership.core.example import LazyExample
from bownership.crf import FREE, learn
from bownership.cues.groups import CUE_GROUPS, photo_groups
from bownership.errors import InputError
from bownership.models import border_graph
from bownership.models.augmentation import View, make_views
from bownership.models.inputs import Scaling, measure_scaling, prepare_inputs
from bownership.models.kinds import KIND_CUES
from bownership.models.learned import LearnedModel
from bownership.models.network import LayerSizes, run_network, weight_shapes, widened
from bownership.networks.optimiser import Optimiser, Weights, initial_weights
from bownership.workers import Progress, available_cores, no_progress, one_blas_thread, run_all

_HELD_OUT_EVERY = 5
_HELD_OUT_UNTIL = 0.8  # of the steps
_SHARDS, _VIEWS_PER_SHARD = 2, 4  # fixed, so that the number of cores does not change the result
_MOST_VIEWS_EACH = 32
_SCALING_IMAGES = 200
_CRF_PENALTY = 30.0
_CRF_VIEWS = 4
_LEAST_LABELLED = 0.35
_MOST_CRF_IMAGES = 250


@dataclass(frozen=True)
class Recipe:
    steps: int
    views: int  # in all; each takes about 0.3 MB
    networks: int = 1
    size: LayerSizes = field(default_factory=LayerSizes)
    rate: float = 4e-3
    decay: float = 0.1
    dropout: float = 0.1
    hide_group: float = 0.05  # how often each group of cues is withheld
    hide_photo: float = 0.25
    occlusion_share: float = 0.3  # of the loss

    @classmethod
    def for_images(cls, count: int, adapting: bool, steps: int | None = None) -> "Recipe":
        steps = steps or int(np.clip(6 * count, 120, 6000))
        return cls(steps, views=min(16 * count, 4000), rate=1e-3 if adapting else 4e-3)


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
) -> LearnedModel:
    """Train from scratch, or go on from `start`."""
    groups = tuple(dict.fromkeys((*KIND_CUES[kind], *(start.cues if start else ()))))
    images = augment(sources, groups, recipe.views, seed, jobs, progress)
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
) -> LearnedModel:
    rng = np.random.default_rng(seed)
    model = _with_new_cues(start, images) if start else _untrained(images, kind, recipe, rng)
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
                model = replace(model, crf=_fit_crf(model, [i for i in images if i.held_out], rng))
                odds = np.array([image.weight * (1 + image.held_out) for image in images])
            rate = recipe.rate * min((step + 1) / 30, 1, (1 - step / recipe.steps) / 0.7)
            for optimiser in optimisers:
                gradient = partial(
                    _gradient, optimiser.weights, model.scaling, images, odds / odds.sum(), recipe
                )
                parts = list(threads.map(gradient, rng.spawn(_SHARDS)))
                optimiser.step({name: sum(part[name] for part in parts) for name in parts[0]}, rate)  # type: ignore[misc]
    progress("Training", recipe.steps, recipe.steps)
    # A model file holds half precision; rounding here makes the saved model the same as this one.
    return LearnedModel.unpack(*model.pack())


def _measure(groups: Sequence[str], task: tuple[LazyExample, int, tuple[int, int]]) -> list[View]:
    source, count, seed = task
    example = source.read()
    if example is None or not (
        example.targets.owner_weight.any() or example.targets.occlusion_weight.any()
    ):
        return []
    return make_views(example, groups, count, np.random.default_rng(seed))


def _untrained(
    images: Sequence[AugmentedExample], kind: str, recipe: Recipe, rng: np.random.Generator
) -> LearnedModel:
    sample = rng.permutation(len(images))[:_SCALING_IMAGES]
    scaling = measure_scaling([images[index].views[0].cues for index in sample])
    shapes = weight_shapes(recipe.size, scaling)
    networks = [initial_weights(shapes, rng) for _ in range(recipe.networks)]
    crf = np.tile(border_graph.identity_weights(), (2, 1))
    return LearnedModel(kind, recipe.size, scaling, networks, crf, knows_occlusion=False)


def _with_new_cues(model: LearnedModel, images: Sequence[AugmentedExample]) -> LearnedModel:
    """A model that was trained from masks alone gains the photo's cues, if these have photos."""
    cues = [image.views[0].cues for image in images]
    richer = [each for each in cues if each.tables.keys() - model.scaling.keys()]
    scaling = dict(sorted((measure_scaling(richer[:_SCALING_IMAGES]) | model.scaling).items()))
    networks = [widened(weights, model.scaling, scaling) for weights in model.networks]
    return replace(model, scaling=scaling, networks=networks)


def _gradient(
    weights: Weights,
    scaling: Scaling,
    images: Sequence[AugmentedExample],
    odds: Array,
    recipe: Recipe,
    rng: np.random.Generator,
) -> Weights:
    chosen = [images[index].views for index in rng.choice(len(images), _VIEWS_PER_SHARD, p=odds)]
    views = [choices[rng.integers(len(choices))] for choices in chosen]
    inputs = prepare_inputs(
        [view.cues for view in views], scaling, [_hide(scaling, recipe, rng) for _ in views]
    )
    # Border accuracy would weigh by length ** 0, and pixel accuracy by length ** 1.
    importance = np.concatenate([view.cues.side_length[0::2] for view in views]) ** 0.75 / 1000
    owner, owner_weight, occludes, occlusion_weight = np.hstack(
        [
            [t.first_owns, t.owner_weight, t.occludes, t.occlusion_weight]
            for t in (v.targets for v in views)
        ]
    )
    wanted = np.array([owner, occludes], np.float32)
    shares = (
        np.array([owner_weight, recipe.occlusion_share * occlusion_weight]) * importance
    ).astype(np.float32)

    def loss(weights: Weights) -> Array:
        scores = anp.stack(run_network(weights, inputs, recipe.dropout, rng))
        return anp.sum(shares * (anp.logaddexp(np.float32(0), scores) - wanted * scores))  # type: ignore[no-any-return]

    return dict(autograd.grad(loss)(weights))


def _hide(scaling: Scaling, recipe: Recipe, rng: np.random.Generator) -> set[str]:
    """The groups of cues to withhold from one view, as dropout does with units."""
    groups = [group for group in CUE_GROUPS if any(group == key[1] for key in scaling)]
    hidden = {group for group in groups if rng.random() < recipe.hide_group}
    return hidden | photo_groups(groups) if rng.random() < recipe.hide_photo else hidden


def _fit_crf(
    model: LearnedModel, held_out: Sequence[AugmentedExample], rng: np.random.Generator
) -> Array:
    if not held_out:
        return model.crf
    held_out = held_out[:: 1 + len(held_out) // _MOST_CRF_IMAGES]
    lightest = min(image.weight for image in held_out)
    views = [v for i in held_out for v in i.views[: min(_CRF_VIEWS, round(i.weight / lightest))]]
    # Labels are drawn at random, so a border on which labellers disagree gets either owner.
    labels = [
        np.where(
            t.owner_weight > _LEAST_LABELLED, rng.random(len(t.first_owns)) >= t.first_owns, FREE
        )
        for t in (view.targets for view in views)
    ]
    fitted = []
    for hidden, prior in zip([set(), photo_groups(model.cues)], model.crf, strict=True):
        graphs = [border_graph.border_graph(v.cues, *model.score(v.cues, hidden)) for v in views]
        fitted.append(learn(graphs, labels, _CRF_PENALTY, prior))
    return np.array(fitted)
