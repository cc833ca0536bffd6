"""The `paper` model: a CRF of two nodes, one for each region of a pair."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.example import LazyExample
from bownership.core.features import FeatureSet
from bownership.crf import Graph, Potentials, best_labelling, learn, marginals
from bownership.cues.paper import (
    BANDS,
    CORNER_SCOPES,
    CUE_NAMES,
    EXTREMES,
    Choices,
    PairCues,
    measure_pairs,
)
from bownership.errors import InputError, ModelError
from bownership.geometry.borders import Borders
from bownership.models.base import Model
from bownership.models.prediction import Prediction
from bownership.workers import Progress, no_progress, run_all

GROUND, FIGURE = 0, 1
ALL_CHOICES = [Choices(*row) for row in product(BANDS, CORNER_SCOPES, EXTREMES)]
_CUE_COUNT = len(CUE_NAMES)
_FOLDS = 5
_NEEDS_PHOTO = "the paper model needs a photo; the fast model works from a mask alone"


@dataclass(frozen=True, eq=False)
class PaperModel(Model):
    architecture = "pair CRF"

    choices: Choices
    weights: Array = field(repr=False)

    @property
    def cues(self) -> tuple[str, ...]:
        return ("paper",)

    def predict(
        self, borders: Borders, photo: Image.Image | None, features: FeatureSet | None = None
    ) -> Prediction:
        if photo is None:
            raise InputError(_NEEDS_PHOTO)
        measured = measure_pairs(borders, photo)
        table = measured.table(self.choices)
        in_front = marginals(pair_graph(measured.prior, table).potentials(self.weights))[:, FIGURE]
        unary = np.log(in_front + 1e-12).reshape(-1, 2)[borders.pair]

        def reasons() -> dict[str, Array]:
            front, back = self.weights[1:-1].reshape(2, _CUE_COUNT)
            by_cue = ((table[:, 0] - table[:, 1]) * (front - back)).T
            parts = [2 * self.weights[0] * measured.prior[:, 0], *by_cue]
            names = ("corner prior", *CUE_NAMES)
            return {name: part[borders.pair] for name, part in zip(names, parts, strict=True)}

        alone = Potentials(unary, np.zeros((0, 2), int), np.zeros((0, 2, 2)))
        return Prediction(borders, borders.of_crack, alone, None, reasons)

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        settings = {"kind": self.kind, **self.description(), "choices": asdict(self.choices)}
        return settings, {"weights": self.weights}

    @classmethod
    def unpack(cls, settings: dict[str, Any], arrays: dict[str, Array]) -> PaperModel:
        choices = Choices(**settings["choices"])
        if choices not in ALL_CHOICES or arrays["weights"].shape != (2 * _CUE_COUNT + 2,):
            raise ModelError("does not have the settings and weights of a paper model")
        return cls(settings["kind"], choices, arrays["weights"])


def pair_graph(prior: Array, table: Array) -> Graph:
    """Nodes `2p` and `2p + 1` are the regions of pair `p`, and their edge has the cues of both."""
    pairs = len(table)
    unary = np.zeros((2 * pairs, 2, 1))
    unary[:, FIGURE, 0] = prior.ravel()
    # The cues are listed front first, so swapping the two nodes changes nothing. The last feature
    # lets the CRF learn that exactly one of the two is in front.
    pairwise = np.zeros((pairs, 2, 2, 2 * _CUE_COUNT + 1))
    pairwise[:, FIGURE, GROUND] = np.column_stack([table[:, 0], table[:, 1], np.ones(pairs)])
    pairwise[:, GROUND, FIGURE] = np.column_stack([table[:, 1], table[:, 0], np.ones(pairs)])
    return Graph(unary, np.arange(2 * pairs).reshape(-1, 2), pairwise)


def train_paper(
    sources: Sequence[LazyExample],
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> tuple[PaperModel, dict[Choices, float]]:
    """Also returns the cross-validated accuracy of each choice, from which the best was taken."""
    measured = zip(sources, run_all(_measure, sources, jobs, progress, "Measuring"), strict=True)
    lightest = min(source.weight for source in sources)
    images = [(*found, round(source.weight / lightest)) for source, found in measured if found]
    if not images:
        raise InputError("no border has a label with an owner")
    used = [np.flatnonzero(first_owns >= 0).repeat(times) for _, first_owns, times in images]
    first_owns = np.concatenate([image[1][rows] for image, rows in zip(images, used, strict=True)])
    labels = np.column_stack([first_owns, 1 - first_owns])
    prior = np.concatenate([image[0].prior[rows] for image, rows in zip(images, used, strict=True)])
    rng = np.random.default_rng(seed)
    fold = np.repeat(rng.permutation(len(images)) % _FOLDS, [len(rows) for rows in used])

    def table(choices: Choices) -> Array:
        return np.concatenate(
            [m.table(choices)[rows] for (m, *_), rows in zip(images, used, strict=True)]
        )

    def fit(values: Array, rows: Array | slice) -> Array:
        return learn([pair_graph(prior[rows], values[rows])], [labels[rows].ravel()])

    accuracy = {}
    for done, choices in enumerate(ALL_CHOICES if len(images) > 1 else ALL_CHOICES[:1]):
        progress("Cross-validating", done, len(ALL_CHOICES))
        values, right = table(choices), 0
        for held_out in (fold == number for number in np.unique(fold) if len(images) > 1):
            graph = pair_graph(prior[held_out], values[held_out])
            decoded = best_labelling(graph.potentials(fit(values, ~held_out))).reshape(-1, 2)
            right += int((decoded == labels[held_out]).all(axis=1).sum())
        accuracy[choices] = right / len(labels)
    best = max(accuracy, key=accuracy.__getitem__)
    return PaperModel("paper", best, fit(table(best), slice(None))), accuracy


def _measure(source: LazyExample) -> tuple[PairCues, Array] | None:
    """The cues of each pair, and whether its first region owns it: 1, 0, or -1 for no label."""
    example = source.read()
    if example is None:
        return None
    if example.photo is None:
        raise InputError(_NEEDS_PHOTO)
    borders, targets = example.borders, example.targets
    votes = (targets.first_owns - 0.5) * targets.owner_weight * borders.lengths
    lean = np.bincount(borders.pair, votes)
    if not lean.any():
        return None
    return measure_pairs(borders, example.photo), np.where(lean == 0, -1, lean > 0)
