"""Prints the tables of docs/results.md.

Usage: python scripts/measure_models.py DATA [PART...]
"""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.segmentation import find_boundaries

import bownership
from bownership.core.labelling import nearest_sides
from bownership.core.truth_map import read_truth_map
from bownership.datasets.label_files import LabelledFolders, list_labelled
from bownership.datasets.writing import NewSample, write_sample
from bownership.metrics.accuracy import PRIOR
from bownership.metrics.summary import figures
from bownership.pipeline.degrading import degrade
from bownership.pipeline.scoring import score_folders, without_photo


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def tests(data):
    return [data / name / "test" for name in ("berkeley", "nyu")]


def score_all(folders, model, **options):
    return score_folders(
        LabelledFolders.of(folders), {"model": bownership.load_model(model)}, **options
    )


def both(scored, name="model"):
    found = figures(scored, name)
    return f"{100 * found['pixel_accuracy']:.1f} / {100 * found['border_accuracy']:.1f}"


def with_intervals(found):
    return " / ".join(
        "{:.1f} ({:.1f}-{:.1f})".format(
            *100 * np.array([found[f"{m}_accuracy"], *found[f"{m}_interval"]])
        )
        for m in ("pixel", "border")
    )


def accuracy(data):
    for title, model, alter in [
        ("deep", "deep", None),
        ("fast", "fast", None),
        ("fast, mask alone", "fast", without_photo),
        ("paper", "paper", None),
    ]:
        berkeley, nyu = (
            score_all([f], model, alter=alter, complete="berkeley" in f.parts) for f in tests(data)
        )
        for name in ["model", PRIOR][: 1 + (model == "paper")]:
            found = [figures(scored, name) for scored in (berkeley, nyu)]
            scenes = ([i for i in berkeley + nyu if i.scene == s] for s in ("indoor", "outdoor"))
            extras = [str(f.get("calibration_error")) for f in found] + [
                str(found[0].get(auc)) for auc in ("occlusion_auc", "long_occlusion_auc")
            ]
            show(
                title if name == "model" else name,
                *map(with_intervals, found),
                *(both(s, name) for s in scenes),
                *extras,
            )


def ablations(data):
    """The shipped model with some cues withheld, as they sometimes are in training."""
    fast = bownership.load_model("fast")
    variants = {"nothing": fast}
    for group in fast.cues:
        variants[group] = replace(fast, withheld=frozenset([group]))
    scored = [score_folders(LabelledFolders.of(folder), variants) for folder in tests(data)]
    for name in variants:
        show(name, *(both(images, name) for images in scored))


def changed_copy(source, target, change):
    for sample in list_labelled(source):
        photo = target / f"{sample.name}.bmp"
        change(Image.open(sample.photo), Image.Resampling.BICUBIC).save(photo)
        mask, *truths = (
            np.asarray(change(Image.open(p), Image.Resampling.NEAREST))
            for p in (sample.mask.path, *sample.truth_maps)
        )
        write_sample(target, NewSample(sample.name, photo, mask, truths))
        photo.unlink()


def robustness(data):
    changes = {
        "mirrored": lambda image, _: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
        "enlarged four times": lambda image, how: image.resize(
            (4 * image.width, 4 * image.height), how
        ),
    }
    source, models = tests(data)[0], ("fast", "deep")
    for name, change in changes.items():
        with tempfile.TemporaryDirectory() as folder:
            changed_copy(source, Path(folder), change)
            show(name, *(both(score_all([Path(folder)], model)) for model in models))
    show(
        "JPEG quality 30",
        *(both(score_all([source], m, alter=partial(degrade, "jpeg", 30))) for m in models),
    )
    counts = np.zeros((len(models), 2))
    for sample in list_labelled(source):
        mask = np.asarray(Image.open(sample.mask.path))
        for row, model in zip(counts, models, strict=True):
            result = bownership.label(sample.photo, np.where(find_boundaries(mask), 0, mask), model)
            in_front = np.ravel(
                [[b.owner == region for region in b.regions] for b in result.borders]
            )
            for truth in sample.truth_maps:
                sides = nearest_sides(result.traced, read_truth_map(truth, mask))
                row += np.sum(in_front[sides] & (sides >= 0)), len(sides)
    show("a void band of 2 pixels", *(f"{100 * right / total:.1f}" for right, total in counts))


def adapting(data):
    """Train on Berkeley alone, and then on 20 images of NYU."""
    samples = list_labelled(data / "nyu/train")
    outdoor = bownership.train(data / "berkeley/train")
    with tempfile.TemporaryDirectory() as folder:
        for sample in samples[:: len(samples) // 20][:20]:
            mask, *truths = (
                np.asarray(Image.open(p)) for p in (sample.mask.path, *sample.truth_maps)
            )
            write_sample(Path(folder), NewSample(sample.name, sample.photo, mask, truths))
        models = {
            "Berkeley alone": outdoor,
            "20 of NYU alone": bownership.train(folder),
            "Berkeley, then 20 of NYU": bownership.train(folder, start=outdoor),
        }
    scored = [score_folders(LabelledFolders.of(folder), models) for folder in tests(data)]
    for name in models:
        show(name, *(both(images, name) for images in scored))


if __name__ == "__main__":
    for part in (accuracy, ablations, robustness, adapting):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            print(part.__name__)
            part(Path(sys.argv[1]))
