"""Prints the figures of docs/segment.md.

Usage: python scripts/measure_segmentation.py DATA [PART...]
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial import KDTree
from segmentation_measures import bsds_images, measures, overlap_table
from skimage.segmentation import felzenszwalb

import bownership
from bownership.core.labelling import REACH_PIXELS
from bownership.core.truth_map import read_truth_map
from bownership.datasets.label_files import list_labelled
from bownership.files.images import read_photo
from bownership.geometry.borders import trace_borders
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


def end_to_end(data):
    """A labelled pixel is right if the nearest predicted border faces the way that its own does."""
    for model in ("fast", "deep"):
        labelled = found = right = 0
        for sample in list_labelled(data / "berkeley/test"):
            result, mask = (
                bownership.label(sample.photo, None, model),
                np.asarray(Image.open(sample.mask.path)),
            )
            ours = owner_normals(
                trace_borders(result.mask), [b.owner == b.regions[0] for b in result.borders]
            )
            for path in sample.truth_maps:
                truth, borders = read_truth_map(path, mask), trace_borders(mask)
                labelled += len(truth.front)
                if not result.borders:
                    continue
                distance, nearest = KDTree(ours[0]).query(truth.points)
                centres, normals = owner_normals(borders, [True] * len(borders))
                crack = KDTree(centres).query(truth.points)[1]
                first = borders.side_ids[borders.crack_centres()[0][crack], 0] == truth.front
                agree = (np.vecdot(ours[1][nearest], normals[crack]) > 0) == first
                found += np.sum(distance <= REACH_PIXELS)
                right += np.sum(agree & (distance <= REACH_PIXELS))
        print(
            f"{model}: {found / labelled:.1%} found, and {right / found:.1%} of those right",
            flush=True,
        )


def owner_normals(borders, first_owns):
    """Each crack's centre, and the direction into its owner, smoothed over five cracks each way."""
    border, centres, _ = borders.crack_centres()
    index = np.arange(len(border)) + border
    ahead = borders.points[np.minimum(index + 6, borders.offsets[border + 1] - 1)]
    along = ahead - borders.points[np.maximum(index - 5, borders.offsets[border])]
    return centres, along[:, ::-1] * [1, -1] * np.where(first_owns, 1, -1)[border, None]


if __name__ == "__main__":
    for part in (murashov, quality, end_to_end):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]))
