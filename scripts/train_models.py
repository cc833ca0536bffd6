"""Remakes the shipped `deep` and `fast` models. Needs the deep extra.

Usage: python scripts/train_models.py DATA CACHE fast|deep

Make `fast` first, since `deep` holds a copy of it.

DATA has berkeley/train, nyu/train and bsds500. CACHE keeps the backbone's features and the teacher.

The teacher is a deep model that has seen only the given labels. It labels what they leave out:
people's segmentations of the BSDS500 photos, and the borders in NYU where depth does not jump.
"""

import resource
import sys
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from backbone_cache import BACKBONE, cached_features
from segmentation_measures import bsds_images
from synthetic_scenes import synthetic_example

from bownership import load_model, save_model, segment
from bownership.arrays import sigmoid
from bownership.core.example import Example, LazyExample
from bownership.core.targets import Targets
from bownership.cues.tables import measure_cues
from bownership.datasets.label_files import list_labelled
from bownership.files.archive import SHIPPED
from bownership.files.images import read_photo
from bownership.geometry.borders import trace_borders
from bownership.models.network import LayerSizes
from bownership.models.training import Recipe, train_learned
from bownership.pipeline.examples import read_example

DEEP_SIZE = LayerSizes(station_layers=1, side_layers=2, patch_width=32)
RECIPES = {
    "teacher": Recipe(steps=700, views=5000, networks=3, size=DEEP_SIZE),
    "deep": Recipe(steps=1200, views=7000, networks=4, size=DEEP_SIZE),
    "fast": Recipe(steps=2600, views=20000, networks=3, hide_photo=0.42, decay=0.15),
}
# How often Berkeley, NYU, BSDS500 and synthetic scenes are drawn.
SHARES = {
    "teacher": (0.4, 0.6, 0, 0),
    "deep": (0.26, 0.48, 0.26, 0),
    "fast": (0.14, 0.33, 0.48, 0.05),
}
VARIANTS = {"berkeley": 6, "nyu": 1, "bsds": 2}  # of each photo's backbone features
PSEUDO_LABEL_WEIGHT = 0.3
SYNTHETIC_SCENES = 1200


@cache
def teacher(folder):
    return load_model(folder / "teacher.npz")


@cache
def variants(photo, folder, source):
    return [
        {BACKBONE.name: cached_features(photo, folder, number)}
        for number in range(VARIANTS[source])
    ]


def opinion(borders, photo, features, folder):
    model = teacher(folder)
    scores = [model.score(measure_cues(model.cues, borders, photo, each)) for each in features]
    owner, occludes = sigmoid(np.mean(scores, axis=0))
    return Targets(owner, occludes, occludes, np.ones(len(borders)))


def labelled_example(sample, is_berkeley, stage, folder):
    if (example := read_example(sample, complete=is_berkeley)) is None:
        return None
    features = variants(sample.photo, folder, "berkeley" if is_berkeley else "nyu")
    known = example.targets
    if stage != "teacher" and not is_berkeley:
        guessed = opinion(example.borders, example.photo, features, folder)
        extra = PSEUDO_LABEL_WEIGHT * (1 - known.owner_weight) * guessed.owner_weight
        total = known.owner_weight + extra
        owner = (known.first_owns * known.owner_weight + guessed.first_owns * extra) / (
            total + 1e-9
        )
        known = replace(known, first_owns=owner, owner_weight=total)
    return replace(example, targets=known, features=() if stage == "fast" else features)


def pseudo_labelled_example(path, mask, stage, folder):
    """Without a `mask`, our own segmenter's is used, as it is for users who bring none."""
    photo, features = read_photo(path).image, variants(path, folder, "bsds")
    borders = trace_borders(segment(photo) if mask is None else mask)
    if not len(borders):
        return None
    return Example(
        borders,
        photo,
        opinion(borders, photo, features, folder),
        () if stage == "fast" else features,
    )


def train(data, folder, stage):
    berkeley, nyu = (list_labelled(data / name / "train") for name in ("berkeley", "nyu"))
    bsds = [image for part in ("val", "test") for image in bsds_images(data / "bsds500" / part)]
    # Before any worker starts, since PyTorch does not survive a fork.
    for source, samples in (("berkeley", berkeley), ("nyu", nyu)):
        for sample in samples:
            variants(sample.photo, folder, source)
    for path, _ in bsds:
        variants(path, folder, "bsds")
    readers = [
        [partial(labelled_example, sample, True, stage, folder) for sample in berkeley],
        [partial(labelled_example, sample, False, stage, folder) for sample in nyu],
        [
            partial(pseudo_labelled_example, path, mask, stage, folder)
            for path, masks in bsds
            for mask in [*masks, None]
        ],
        [partial(synthetic_example, seed) for seed in range(SYNTHETIC_SCENES)],
    ]
    examples = [
        LazyExample(read, share / len(group), pseudo_labelled=place >= 2)
        for place, (group, share) in enumerate(zip(readers, SHARES[stage], strict=True))
        for read in group * (share > 0)
    ]
    # One process for the deep models, whose views then share the features on disk.
    kind, jobs = ("fast", None) if stage == "fast" else ("deep", 1)
    return train_learned(examples, kind, RECIPES[stage], jobs=jobs, progress=report)


def report(stage, done, total):
    if done % 200 == 0:
        print(stage, done, "of", total, flush=True)


if __name__ == "__main__":
    # Each cached file stays mapped, and so open.
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    data, folder, kind = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    if not (folder / "teacher.npz").exists():
        save_model(train(data, folder, "teacher"), folder / "teacher.npz")
    model = train(data, folder, kind)
    partner = load_model("fast") if kind == "deep" else None
    save_model(replace(model, partner=partner), SHIPPED / f"{kind}.npz")
