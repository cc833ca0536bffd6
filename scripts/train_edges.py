"""Remakes the shipped edge models. It needs the deep extra, and 18 GB of memory.

Usage: python scripts/train_edges.py DATA CACHE deep|fast|folds

deep   the head, on berkeley/train, bsds500/val and nyu/train.
fast   the U-Net, which learns what `deep` gives on those photos and on Corel's.
folds  three heads that go in CACHE, for choosing settings. Each leaves out a third of the photos.
"""

import sys
from pathlib import Path

import numpy as np
from edge_examples import FOLDS, fold_of, training_sets
from edge_student import teach

from bownership import load_edge_model, save_model
from bownership.detectors.head import EdgeHead
from bownership.detectors.loading import shipped_path
from bownership.detectors.training import HeadRecipe, fit_head, make_views

VIEWS = {"berkeley": 600, "bsds": 500, "nyu": 200}
FOLD_VIEWS = {"berkeley": 600, "bsds": 300, "nyu": 150}
STEPS_PER_VIEW = 3
UNTRAINED = EdgeHead(HeadRecipe.widths, {})


def report(stage, done, total):
    if done % 200 == 0:
        print(stage, done, "of", total, flush=True)


def views_of(sets, counts):
    """For each set, its views, each with its photo's place in the set."""
    rng, views = np.random.default_rng(0), {}
    for name, count in counts.items():
        places = np.resize(rng.permutation(len(sets[name])), count)
        turns = iter(places)
        made = make_views(
            lambda _, n=name, t=turns: sets[n][next(t)], count, UNTRAINED, rng, report
        )
        views[name] = list(zip(places, made, strict=True))
    return views


def head(groups, left_out=None):
    views = [view for group in groups for place, view in group if fold_of(place) != left_out]
    recipe = HeadRecipe(STEPS_PER_VIEW * len(views), len(views))
    return fit_head(lambda step: views, recipe, UNTRAINED, progress=report)


if __name__ == "__main__":
    data, cache, stage = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    sets = training_sets(data, cache)
    if stage == "deep":
        save_model(head(views_of(sets, VIEWS).values()), shipped_path("deep"))
    elif stage == "fast":
        save_model(teach(load_edge_model("deep"), sets, data, cache, report), shipped_path("fast"))
    else:
        views = views_of(sets, FOLD_VIEWS)
        for fold in range(FOLDS):
            save_model(head(views.values(), fold), cache / f"edges-without-{fold}.npz")
