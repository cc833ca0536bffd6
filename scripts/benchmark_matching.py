"""Times the matching of edges beside pyEdgeEval's, on the same maps and one core each.

Usage: python scripts/benchmark_matching.py DATA PYTHON

PYTHON has pyEdgeEval, which needs a compiler and does not build on Python 3.14.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import bownership
from bownership.core.truth_map import GROUND, OWNER, open_truth_map
from bownership.datasets.label_files import list_labelled
from bownership.metrics.edge_matching import FOUND, THRESHOLDS, TrueEdges, count_matches, thinned

EVERY = 17
THEIRS = """
import sys, time, numpy as np
from pyEdgeEval._lib import correspond_pixels
edge, truths, thresholds = np.load(sys.argv[1]).values()
started = time.perf_counter()
matches = (correspond_pixels(edge >= t, truth, 0.0075)[1] for t in thresholds for truth in truths)
print(sum(map(np.count_nonzero, matches)), time.perf_counter() - started)
"""


def both(sample, python, path):
    """Our matches and seconds, and then theirs. Only ours include thinning and orientation."""
    found, maps = (
        bownership.edges(sample.photo),
        np.array([*map(open_truth_map, sample.truth_maps)]),
    )
    started = time.perf_counter()
    truths = [TrueEdges.of(1 * (each == OWNER) - (each == GROUND)) for each in maps]
    matches = count_matches(found.edge, found.orientation, truths)[:, FOUND].sum()
    seconds, thin = time.perf_counter() - started, np.zeros(found.edge.shape)
    pixels, strength = thinned(found.edge)
    thin[*pixels.T] = strength
    np.savez(path, thin, maps == OWNER, THRESHOLDS)
    return (
        matches,
        seconds,
        *map(float, subprocess.check_output([python, "-c", THEIRS, path]).split()),
    )


if __name__ == "__main__":
    samples = list_labelled(Path(sys.argv[1], "berkeley/test"))[::EVERY]
    with tempfile.TemporaryDirectory() as scratch:
        rows = [both(sample, sys.argv[2], Path(scratch, "maps.npz")) for sample in samples]
    for name, (matches, seconds) in zip(
        ("ours", "pyEdgeEval"), np.mean(rows, 0).reshape(2, 2), strict=True
    ):
        print(f"{name}: {seconds:.1f} s and {matches:,.0f} matches for each of {len(rows)} photos")
