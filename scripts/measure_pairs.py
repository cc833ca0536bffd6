"""Prints the table of pairs in docs/results.md.

Usage: python scripts/measure_pairs.py OBJECTS

OBJECTS has berkeley/ and nyu/, which are the test folders as object_folders.py describes.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from measure_models import show
from object_folders import rough_images
from skimage.morphology import convex_hull_image

import bownership
from bownership.pipeline.label import label_image

LEAST_PIXELS, LEAST_SHARE = 5, 0.1  # of a pair's labelled pixels, for a true claim
BASELINES = {
    "The larger": lambda inside: inside.sum(),
    "The lower": lambda inside: np.nonzero(inside)[0].mean(),
    "The more convex": lambda inside: inside.sum() / convex_hull_image(inside).sum(),
}


def true_fronts(labelling):
    """For each pair of objects that has an owner, the regions in front."""
    rows = zip(labelling.front.tolist(), labelling.back.tolist(), strict=True)
    pixels, fronts = Counter(claim for claim in rows if 0 not in claim), {}
    for (front, back), count in pixels.items():
        if count >= max(LEAST_PIXELS, LEAST_SHARE * (count + pixels[back, front])):
            fronts.setdefault((min(front, back), max(front, back)), set()).add(front)
    return fronts


def object_pairs(result):
    return [pair for pair in result.pairs() if not result.background & set(pair.regions)]


def by_model(result):
    return {pair.regions: (set(pair.front), pair.probability) for pair in object_pairs(result)}


def by_baseline(measure, result):
    value = {region: measure(result.mask == region) for region in result.instances}
    return {p.regions: ({max(p.regions, key=value.get)}, np.nan) for p in object_pairs(result)}


def figures(cases, complete):
    """Pair accuracy, InstaOrder's recall, precision and F1, and the calibration error.

    Unless the labels are `complete`, a pair without an owner is unknown.
    """
    right, scores, sure = [], [], []
    for found, truth in cases:
        said = {pair: fronts for pair, (fronts, _) in found.items() if complete or pair in truth}
        right += [said.get(pair) == fronts for pair, fronts in truth.items()]
        sure += [(found[p][1], said[p] == truth[p]) for p in truth if said.get(p)]
        hits = sum(len(said.get(pair, set()) & fronts) for pair, fronts in truth.items())
        if wanted := sum(map(len, truth.values())):
            given = sum(map(len, said.values()))
            scores.append((hits / wanted, hits / max(given, 1), 2 * hits / (wanted + given)))
    cells = [f"{100 * value:.1f}" for value in (np.mean(right), *np.mean(scores, axis=0))]
    probability, is_right = np.array(sure).T
    bins = np.minimum(np.nan_to_num(probability) * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, probability - is_right)).sum() / len(sure)
    return [*cells, f"{error:.3f}".replace("nan", ""), f"{len(right)} pairs"]


def labelled(folder, model):
    loaded = bownership.load_model(model)
    return [
        (label_image(image, loaded, False), [*map(true_fronts, truth.labellings)])
        for _, truth, image in rough_images(folder)
    ]


def show_row(folder, name, results, method):
    cases = [(method(result), truth) for result, truths in results for truth in truths]
    show(folder.name, name, *figures(cases, folder.name == "berkeley"))


if __name__ == "__main__":
    for folder in (Path(sys.argv[1]) / name for name in ("berkeley", "nyu")):
        for model in ("deep", "fast"):
            results = labelled(folder, model)
            show_row(folder, model, results, by_model)
        for name, measure in BASELINES.items():
            show_row(folder, name, results, partial(by_baseline, measure))
