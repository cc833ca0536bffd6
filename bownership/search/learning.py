"""Selects features for the `learned` method, and trains its network."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bownership.arrays import Array, members
from bownership.errors import InputError
from bownership.files.csv_tables import read_rows
from bownership.files.images import IMAGE_SUFFIXES, PhotoInput, read_photo
from bownership.files.paths import visible_entries
from bownership.files.reading import reading
from bownership.networks.optimiser import Weights
from bownership.networks.perceptron import fit_logistic
from bownership.search import global_features
from bownership.search.global_features import FEATURES
from bownership.search.learned import Learned, pair_scores, weight_shapes
from bownership.workers import Progress, no_progress, run_all

_PAIRS = 20_000
_HELD_OUT = 0.25
_STEPS, _BATCH = 1500, 256
_LEAST_MERIT = 0.01  # of the best feature's
_ANSWERS = {"1": 1, "1.0": 1, "yes": 1, "true": 1, "0": 0, "0.0": 0, "no": 0, "false": 0}


@dataclass(frozen=True)
class Pairs:
    photos: Sequence[PhotoInput]
    training: Array  # (N, 3): two places in `photos`, and 1 if they are alike
    held_out: Array


@dataclass(frozen=True)
class Merit:
    feature: str
    independence: float
    correlation: float
    milliseconds: float

    @property
    def value(self) -> float:
        return self.independence * self.correlation / self.milliseconds


@dataclass(frozen=True)
class Trained:
    method: Learned
    ranking: list[Merit]
    precision_and_recall: dict[str, tuple[float, float]]  # on "training" and "held-out" pairs


def read_pairs(source: Path, seed: int = 0) -> Pairs:
    """From a folder with a subfolder for each class, or a CSV of image_a, image_b, similar."""
    if source.is_dir():
        folders = (visible_entries(folder) for folder in visible_entries(source))
        classes = [[p for p in files if p.suffix.lower() in IMAGE_SUFFIXES] for files in folders]
        classes = [photos for photos in classes if photos]
        if len(classes) < 2 or min(map(len, classes)) < 4:
            raise InputError(
                f"{source}: needs two or more subfolders, with four or more photos in each"
            )
        return pairs_from_classes(classes, seed)
    places: dict[Path, int] = {}
    rows = []
    with reading(source, "table of pairs"):
        for number, row in read_rows(source, ("image_a", "image_b", "similar")):
            if row["similar"].lower() not in _ANSWERS:
                raise InputError(f"line {number}: similar is {row['similar']!r}, not 1 or 0")
            paths = (
                source.parent / row[side].replace("\\", "/") for side in ("image_a", "image_b")
            )
            rows.append(
                [
                    *(places.setdefault(p, len(places)) for p in paths),
                    _ANSWERS[row["similar"].lower()],
                ]
            )
        table = np.random.default_rng(seed).permutation(np.array(rows, int).reshape(-1, 3))
        alike, unlike = (table[table[:, 2] == answer] for answer in (1, 0))
        if min(len(alike), len(unlike)) < 4:
            raise InputError("needs four or more similar pairs, and four or more that are not")
    held, kept = zip(
        *(np.split(part, [round(_HELD_OUT * len(part))]) for part in (alike, unlike)), strict=True
    )
    return Pairs(list(places), np.concatenate(kept), np.concatenate(held))


def pairs_from_classes(classes: Sequence[Sequence[PhotoInput]], seed: int = 0) -> Pairs:
    """Half of the pairs are alike. No photo is in both a training and a held-out pair."""
    rng = np.random.default_rng(seed)
    sizes = np.array([len(photos) for photos in classes])
    held = np.maximum(2, np.rint(_HELD_OUT * sizes).astype(int))
    starts = np.cumsum(sizes) - sizes

    def draw(first_place: Array, counts: Array, total: int) -> Array:
        ours, alike = rng.integers(len(sizes), size=total), rng.integers(2, size=total)
        theirs = np.where(alike, ours, (ours + rng.integers(1, len(sizes), total)) % len(sizes))
        first = rng.integers(counts[ours])
        second = (first + rng.integers(alike, counts[theirs])) % counts[theirs]
        return np.column_stack([first_place[ours] + first, first_place[theirs] + second, alike])

    shuffled = [photos[index] for photos in classes for index in rng.permutation(len(photos))]
    return Pairs(
        shuffled, draw(starts + held, sizes - held, _PAIRS), draw(starts, held, _PAIRS // 4)
    )


def train_similarity(
    pairs: Pairs, seed: int = 0, jobs: int | None = None, progress: Progress = no_progress
) -> Trained:
    measured = list(run_all(_measure, pairs.photos, jobs, progress, "Measuring"))
    vectors, seconds = (np.array(column) for column in zip(*measured, strict=True))
    names = list(FEATURES)
    training, held_out = (
        global_features.pair_features(vectors[rows[:, 0]], vectors[rows[:, 1]], names)
        for rows in (pairs.training, pairs.held_out)
    )
    feature = members(np.array(global_features.pair_widths(names)))[0]
    ranking = rank_features(
        training, feature, pairs.training[:, 2], 1000 * np.median(seconds, axis=0)
    )
    kept = {merit.feature for merit in ranking if merit.value >= _LEAST_MERIT * ranking[0].value}
    columns = np.array([name in kept for name in names])[feature]
    weights = _fit(training[:, columns], pairs.training[:, 2].astype(np.float32), seed)
    figures = {}
    for part, values, rows in (
        ("training", training, pairs.training),
        ("held-out", held_out, pairs.held_out),
    ):
        said, alike = pair_scores(weights, values[:, columns]) > 0, rows[:, 2] == 1
        figures[part] = (
            float((said & alike).sum() / max(1, said.sum())),
            float(said[alike].mean()),
        )
    return Trained(Learned([name for name in names if name in kept], weights), ranking, figures)


def rank_features(pairs: Array, feature: Array, alike: Array, milliseconds: Array) -> list[Merit]:
    """Best first. Independence is the share of variance that other features leave unexplained."""
    summed = np.array(
        [*(pairs[:, feature == number].sum(axis=1) for number in range(len(FEATURES))), alike]
    )
    scores = (summed - summed.mean(axis=1, keepdims=True)) / (
        summed.std(axis=1, keepdims=True) + 1e-9
    )
    correlation = scores @ scores.T / len(alike)
    independence = 1 / np.diag(np.linalg.inv(correlation[:-1, :-1] + 1e-3 * np.eye(len(FEATURES))))
    columns = (independence.tolist(), np.abs(correlation[-1, :-1]).tolist(), milliseconds.tolist())
    return sorted(map(Merit, FEATURES, *columns, strict=True), key=lambda merit: -merit.value)


def _measure(source: PhotoInput) -> tuple[Array, list[float]]:
    photo = global_features.working_copy(read_photo(source).image)
    values, seconds = [], []
    for name in FEATURES:
        started = time.perf_counter()
        values.append(global_features.measure(photo, [name]))
        # Below a tenth of a millisecond, the cost is lost in that of decoding the photo.
        seconds.append(max(1e-4, time.perf_counter() - started))
    return np.concatenate(values), seconds


def _fit(pairs: Array, alike: Array, seed: int) -> Weights:
    rng = np.random.default_rng(seed)
    shapes = weight_shapes(pairs.shape[1])
    del shapes["scale"]
    scale = {"scale": (1 / (pairs.std(axis=0) + 1e-3)).astype(np.float32)}
    start = {name: rng.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}

    def batch() -> tuple[Array, Array]:
        rows = rng.integers(len(pairs), size=_BATCH)
        return pairs[rows], alike[rows]

    def score(weights: Weights, values: Array) -> Array:
        return pair_scores({**weights, **scale}, values)

    return fit_logistic(score, start, batch, _STEPS, rate=5e-3, decay=0.5) | scale
