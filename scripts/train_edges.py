"""Remakes the shipped edge models. It needs the deep extra, and 30 GB free in CACHE.

Usage: python scripts/train_edges.py DATA CACHE deep|fast|stand-in

deep      the head, on berkeley/train, bsds500/val and nyu/train.
fast      the U-Net, which learns what `deep` gives on those photos and on Corel's.
stand-in  a head on bsds500 alone, kept beside this script. It has never seen berkeley/train, so its
          maps of those photos are as fallible as a user's will be. train_models.py reads it.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from edge_examples import STAND_IN, bsds_targets, training_sets
from edge_student import teach

from bownership import load_edge_model, save_model
from bownership.detectors.head import EdgeHead
from bownership.detectors.loading import shipped_path
from bownership.detectors.training import HeadRecipe, View, fit_head, make_views
from bownership.workers import with_progress

VIEWS = {"berkeley": 600, "bsds": 500, "nyu": 200}
STAND_IN_VIEWS = {"val": 160, "test": 320}
STEPS_PER_VIEW = 3
UNTRAINED = EdgeHead(HeadRecipe.widths, {})


def report(stage, done, total):
    if done % 200 == 0:
        print(stage, done, "of", total, flush=True)


def save_view(example, rng, path):
    [view] = make_views(lambda _: example, 1, UNTRAINED, rng)
    torch.save((view.size, view.tensors), path)


def head(sets, counts, cache):
    """The views take 17 GB together, so each is mapped from a file."""
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        paths = [Path(folder, str(number)) for number in range(sum(counts.values()))]
        unused = iter(paths)
        for name, count in counts.items():
            turns = np.resize(rng.permutation(len(sets[name])), count)
            for turn in with_progress(turns, count, report, f"Viewing {name}"):
                save_view(sets[name][turn], rng, next(unused))
        # Only now, or their small objects keep malloc from using the freed views' memory again.
        views = [View(*torch.load(path, mmap=True, weights_only=True)) for path in paths]
        recipe = HeadRecipe(STEPS_PER_VIEW * len(views), len(views))
        return fit_head(lambda step: views, recipe, UNTRAINED, progress=report)


if __name__ == "__main__":
    data, cache, stage = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    if stage == "stand-in":
        sets = {part: bsds_targets(data / "bsds500" / part, cache) for part in STAND_IN_VIEWS}
        save_model(head(sets, STAND_IN_VIEWS, cache), STAND_IN)
    elif stage == "deep":
        save_model(head(training_sets(data, cache), VIEWS, cache), shipped_path("deep"))
    else:
        sets = training_sets(data, cache)
        save_model(teach(load_edge_model("deep"), sets, data, cache, report), shipped_path("fast"))
