"""Prints the figures of docs/results.md that need object masks.

Usage: python scripts/measure_objects.py DATA OBJECTS CACHE

OBJECTS has berkeley/ and nyu/, which are the test folders as object_folders.py describes. CACHE has
the models from `train_models.py ... unary`.
"""

import sys
from dataclasses import replace
from pathlib import Path

from measure_models import both, show, tests
from object_folders import rough_images

import bownership
from bownership.datasets.label_files import LabelledFolders
from bownership.metrics.summary import figures
from bownership.pipeline.scoring import score_folders, score_image, without_photo


def score_objects(folder, models, alter=None):
    return [
        score_image(models, str(folder), sample, image, truth, folder.name == "berkeley", alter)
        for sample, truth, image in rough_images(folder)
    ]


def show_rows(kind, scored, names):
    for name in names:
        errors = (str(figures(images, name)["calibration_error"]) for images in scored)
        cuts = (f"{sum(len(i.scores[name].cuts) for i in s) / len(s):.1f} cuts" for s in scored)
        auc = str(figures(scored[0], name)["long_occlusion_auc"])
        show(kind, name, *(both(images, name) for images in scored), *errors, *cuts, auc)


if __name__ == "__main__":
    data, objects, cache = map(Path, sys.argv[1:])
    shipped = {name: bownership.load_model(name) for name in ("fast", "deep")}
    compared = {}
    for name, model in shipped.items():
        compared[f"{name}, one network"] = replace(model, networks=model.networks[:1])
        compared[f"{name}, unary"] = bownership.load_model(cache / f"{name}-unary.npz")
    rough, every = [objects / name for name in ("berkeley", "nyu")], shipped | compared
    show_rows("objects", [score_objects(folder, every) for folder in rough], every)
    fast = {"fast": shipped["fast"]}
    show_rows(
        "objects alone", [score_objects(folder, fast, without_photo) for folder in rough], fast
    )
    full = [score_folders(LabelledFolders.of(folder), compared) for folder in tests(data)]
    show_rows("full", full, compared)
