"""Remakes a shipped segmenter from bsds500/val, berkeley/train and synthetic scenes.

Usage: python scripts/train_segmenter.py DATA learned|deep CACHE

Each pass merges the training photos with the network so far, and trains on every decision that it
met. A third of bsds500/val is held out to choose the threshold.
"""

import sys
from pathlib import Path

import numpy as np
from backbone_cache import BACKBONE, cached_features
from segmentation_measures import bsds_images, measures, overlap_table
from synthetic_scenes import synthetic_example

from bownership.cues.picture import standard_size
from bownership.files.archive import encode_archive
from bownership.files.atomic import write_atomically
from bownership.files.images import read_photo
from bownership.networks.perceptron import fit_logistic
from bownership.segmenters.basins import cut_into_basins
from bownership.segmenters.graph import sum_rows
from bownership.segmenters.learned import VERSION
from bownership.segmenters.merging import Merger, colour_cost, merge_cues, merge_scores, rounds
from bownership.segmenters.table import SEGMENTERS

PASSES, STEPS, BATCH, WIDTH = 3, 2500, 1024, 48
SYNTHETIC_SCENES = 80
THRESHOLDS = np.arange(-1.0, 1.6, 0.25)


def prepare(photo, truths, features):
    labels, graph = cut_into_basins(photo, features)
    tables = [overlap_table(labels, truth).astype("f4") for truth in truths]
    return next(rounds(graph, colour_cost)), tables


def real_images(folder, cache):
    for path, truths in bsds_images(folder):
        yield prepare(read_photo(path).image, truths, cache and cached_features(path, cache))


def synthetic_images(with_backbone):
    """Photos alone would leave flat drawings, such as diagrams, outside what the network knows."""
    for example in filter(None, map(synthetic_example, range(SYNTHETIC_SCENES))):
        photo = standard_size(example.photo)
        truth = example.borders.regions.resized(photo.height, photo.width)
        yield prepare(photo, [truth], BACKBONE.features([photo])[0] if with_backbone else None)


def decisions(graph, tables, score, rng):
    """Cues, the chance that a person parts a pixel of each region, and the edge's importance."""
    for seen in rounds(graph, score, fewest=3):
        first, second = seen.edges.T
        together = 0
        for table in tables:
            overlap = sum_rows(seen.region_of, table)
            area = overlap.sum(axis=1)
            together += np.vecdot(overlap[first], overlap[second]) / (area[first] * area[second])
        weight = np.sqrt(np.minimum(area[first], area[second]) * min(len(tables), 3))
        kept = rng.random(len(first)) < weight / 60  # most edges are between specks
        yield merge_cues(seen)[kept], 1 - together[kept] / len(tables), np.maximum(weight[kept], 60)


def fit(cues, apart, weight, rng):
    mean, spread = cues.mean(axis=0), cues.std(axis=0) + 1e-3
    cues = (cues - mean) / spread
    shapes = {"first": (cues.shape[1], WIDTH), "second": (WIDTH, WIDTH), "output": (WIDTH,)}
    start = {n: rng.normal(0, shape[0] ** -0.5, shape).astype("f4") for n, shape in shapes.items()}
    start |= {f"{name}.bias": np.zeros(WIDTH, "f4") for name in ("first", "second")}
    batches = iter(rng.choice(len(cues), (STEPS, BATCH), p=weight / weight.sum(dtype=float)))

    def batch():
        rows = next(batches)
        return cues[rows] + 0.25 * rng.standard_normal((BATCH, cues.shape[1]), "f4"), apart[rows]

    weights = fit_logistic(merge_scores, start, batch, STEPS, rate=3e-3, decay=0.1)
    return Merger({**weights, "mean": mean, "spread": spread})


def validate(merger, images):
    """The mean covering at each threshold."""
    coverings = []
    for graph, tables in images:
        row = []
        for threshold in THRESHOLDS:
            *_, graph = rounds(graph, merger, limit=threshold)
            row.append([measures(sum_rows(graph.region_of, table))[0] for table in tables])
        coverings += np.transpose(row).tolist()
    return np.mean(coverings, axis=0)


def main(data, method, cache):
    with_backbone = bool(SEGMENTERS[method].backbone)
    cache = Path(cache) if with_backbone else None
    bsds, berkeley = (
        list(real_images(Path(data, name), cache)) for name in ("bsds500/val", "berkeley/train")
    )
    held_out = bsds[::3]
    training = [*bsds[1::3], *bsds[2::3], *berkeley, *synthetic_images(with_backbone)]
    rng, score, seen = np.random.default_rng(0), colour_cost, []
    for number in range(PASSES):
        is_last = number == PASSES - 1
        seen += [
            row for image in training + held_out * is_last for row in decisions(*image, score, rng)
        ]
        cues, apart, weight = map(np.concatenate, zip(*seen, strict=True))
        score = fit(cues, apart, weight.astype(float), rng)
        if not is_last:
            covering = validate(score, held_out)
            print(
                dict(zip(THRESHOLDS.tolist(), covering.round(3).tolist(), strict=True)), flush=True
            )
    best = THRESHOLDS[1 + np.convolve(covering, [1, 2, 1], "valid").argmax()]
    weights = {**score.weights, "threshold": np.array([best])}
    write_atomically(SEGMENTERS[method].weights, encode_archive("segmenter", VERSION, {}, weights))


if __name__ == "__main__":
    main(*sys.argv[1:])
