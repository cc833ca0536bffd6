"""Prints the figures of docs/segment.md.

Usage: python scripts/measure_segmentation.py DATA [PART...]
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from segmentation_measures import bsds_images, measures, overlap_table
from skimage.segmentation import felzenszwalb

import bownership
from bownership.files.images import read_photo
from bownership.segmenters.graph import sum_rows
from bownership.segmenters.redundancy import least_redundant, merge_levels
from bownership.segmenters.table import SEGMENTERS
from bownership.workers import run_all

FELZENSZWALB = [(scale, 0.8, size) for scale in (300, 600, 1000) for size in (300, 1000)]


def score_image(method, image):
    path, truths = image
    photo = np.asarray(read_photo(path).image)
    labels = (
        bownership.segment(photo, method)
        if isinstance(method, str)
        else felzenszwalb(photo, *method)
    )
    return [measures(overlap_table(labels, truth)) for truth in truths]


def score(method, images):
    jobs = SEGMENTERS[method].prepare_run(None) if method in SEGMENTERS else None
    scores = run_all(partial(score_image, method), images, jobs)
    return np.concatenate(list(scores)).mean(axis=0)


def quality(data):
    validation, test = (bsds_images(data / "bsds500" / part) for part in ("val", "test"))
    tuned = max(FELZENSZWALB, key=lambda settings: score(settings, validation[::2])[0])
    for method in (tuned, "redundancy", "learned", "deep"):
        print(
            method,
            "covering {:.3f}, VI {:.2f}, Rand {:.3f}".format(*score(method, test)),
            flush=True,
        )


def counts_of_segments(image):
    """The chosen count, each person's best count, and the count of superpixels."""
    labels, levels = merge_levels(read_photo(image[0]).image)
    rows = []
    for table in (overlap_table(labels, truth) for truth in image[1]):
        best = min(levels, key=lambda level, t=table: measures(sum_rows(level.region_of, t))[1])
        rows.append([least_redundant(levels).segments, best.segments, levels[0].segments])
    return rows


def murashov(data):
    chosen, best, most = np.concatenate(
        list(run_all(counts_of_segments, bsds_images(data / "bsds500/val")))
    ).T
    print(f"{len(best)} segmentations; medians: chosen {np.median(chosen)}, best {np.median(best)}")
    edges = [-1, -0.2, -0.1, -0.05, 0.05, 0.1, 0.2, 1]
    print(
        "relative difference",
        edges,
        (100 * np.histogram((chosen - best) / most, edges)[0] / len(best)).round(),
    )


if __name__ == "__main__":
    for part in (murashov, quality):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]))
