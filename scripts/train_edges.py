"""Remakes the shipped edge models. It needs the deep extra, and 18 GB of memory.

Usage: python scripts/train_edges.py DATA CACHE deep|fast|stand-in

deep      the head, on berkeley/train, bsds500/val and nyu/train.
fast      the U-Net, which learns what `deep` gives on those photos and on Corel's.
stand-in  a head on bsds500 alone, which goes in CACHE. It has never seen berkeley/train, so its
          maps of those photos are as fallible as a user's will be. train_models.py reads it.
"""

import sys
from pathlib import Path

import numpy as np
from edge_examples import STAND_IN, bsds_targets, training_sets
from edge_student import teach

from bownership import load_edge_model, save_model
from bownership.detectors.head import EdgeHead
from bownership.detectors.loading import shipped_path
from bownership.detectors.training import HeadRecipe, fit_head, make_views

VIEWS = {"berkeley": 600, "bsds": 500, "nyu": 200}
STAND_IN_VIEWS = {"val": 160, "test": 320}
STEPS_PER_VIEW = 3
UNTRAINED = EdgeHead(HeadRecipe.widths, {})


def report(stage, done, total):
    if done % 200 == 0:
        print(stage, done, "of", total, flush=True)


def head(sets, counts):
    rng, views = np.random.default_rng(0), []
    for name, count in counts.items():
        turns = iter(np.resize(rng.permutation(len(sets[name])), count))
        views += make_views(
            lambda _, n=name, t=turns: sets[n][next(t)], count, UNTRAINED, rng, report
        )
    recipe = HeadRecipe(STEPS_PER_VIEW * len(views), len(views))
    return fit_head(lambda step: views, recipe, UNTRAINED, progress=report)


if __name__ == "__main__":
    data, cache, stage = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    if stage == "stand-in":
        sets = {part: bsds_targets(data / "bsds500" / part, cache) for part in STAND_IN_VIEWS}
        save_model(head(sets, STAND_IN_VIEWS), cache / STAND_IN)
    elif stage == "deep":
        save_model(head(training_sets(data, cache), VIEWS), shipped_path("deep"))
    else:
        sets = training_sets(data, cache)
        save_model(teach(load_edge_model("deep"), sets, data, cache, report), shipped_path("fast"))
