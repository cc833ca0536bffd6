"""Prints the figures of docs/edges.md.

Usage: python scripts/measure_edges.py DATA HEAD [berkeley|nyu|peer]...

HEAD is the file from `bownership train DATA/berkeley/train --kind edges --complete`.
"""

import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image
from sam_automatic import automatic_masks
from scipy import ndimage
from scipy.spatial import KDTree

import bownership
from bownership.core.labelling import REACH_PIXELS
from bownership.core.truth_map import GROUND, OWNER
from bownership.datasets.label_files import list_labelled
from bownership.files.images import read_photo
from bownership.pipeline.label import label_image
from bownership.pipeline.segment import segment_image
from bownership.segmenters.ridges import thin_edges
from bownership.segmenters.table import segmenter_for

MEASURES = ("edge", "oriented", "strict")
THRESHOLDS = {"edges, fast": 0.2, "edges, deep": 0.3}  # chosen on training photos
NYU_EVERY, PEER_EVERY = 4, 10


def write_maps(samples, folder, more_models=()):
    """A subfolder for each method. The backbones run once for each photo."""
    for sample in samples:
        for name in ("fast", "deep"):
            model = bownership.load_model(name)
            image = segment_image(sample.photo, segmenter_for(model))
            path = folder / f"label, {name}" / f"{sample.name}.npz"
            bownership.export(label_image(image, model), "orientation", path)
            for each in (name, *(more_models if name == "deep" else ())):
                contours = bownership.load_edge_model(each).contours(image.photo, image.features)
                found = thin_edges(contours, image.photo)
                (place := folder / f"edges, {Path(each).stem}").mkdir(exist_ok=True)
                np.savez(place / path.name, edge=found.edge, orientation=found.orientation)


def print_scores(truth, folder):
    for method in sorted(folder.iterdir()):
        scores = bownership.evaluate(truth, predictions=method, jobs=1)
        print(method.name, *(f"{scores[each]['ods']:.4f}" for each in MEASURES), flush=True)


def print_found(samples, folder):
    """A labelled pixel is right if the nearest edge is near, and faces the way that it does."""
    counts = defaultdict(lambda: np.zeros(3))
    for name, path in ((sample.name, path) for sample in samples for path in sample.truth_maps):
        truth = np.asarray(Image.open(path))
        owned, sign = truth == OWNER, 1.0 * (truth == OWNER) - (truth == GROUND)
        y, x = (ndimage.gaussian_filter(sign, 1.5, order)[owned] for order in ((1, 0), (0, 1)))
        for method in folder.iterdir():
            with np.load(method / f"{name}.npz") as maps:
                is_edge = maps["edge"] > THRESHOLDS.get(method.name, 0)
                angles = np.pad(maps["orientation"][is_edge], (0, 1))
            distance, nearest = KDTree(np.argwhere(is_edge)).query(np.argwhere(owned))
            found = distance <= REACH_PIXELS
            agrees = x * np.sin(angles[nearest]) - y * np.cos(angles[nearest]) > 0
            counts[method.name] += owned.sum(), found.sum(), np.sum(found & agrees)
    for name, (labelled, found, right) in sorted(counts.items()):
        print(f"{name}: {found / labelled:.1%} found, {right / labelled:.1%} with the right owner")


def berkeley(data, head, folder):
    samples = list_labelled(data / "berkeley/test")
    write_maps(samples, folder, [head])
    print_scores(data / "berkeley/test", folder)


def nyu(data, head, folder):
    samples = [sample for sample in list_labelled(data / "nyu/test") if sample.truth_maps]
    samples = samples[::NYU_EVERY]
    write_maps(samples, folder)
    print_found(samples, folder)


def peer(data, head, folder):
    samples, seconds = list_labelled(data / "berkeley/test")[::PEER_EVERY], defaultdict(float)
    methods = {
        "ours": lambda photo: bownership.label(photo, None, "deep"),
        "SAM": lambda photo: bownership.label(photo, automatic_masks(photo), "deep"),
    }
    methods["ours"](samples[0].photo)  # loads the backbones
    for sample in samples:
        for name, method in methods.items():
            photo, started = read_photo(sample.photo).image, time.perf_counter()
            method(photo)
            seconds[name] += (time.perf_counter() - started) / len(samples)
    print("seconds for each photo:", dict(seconds))


if __name__ == "__main__":
    for part in (berkeley, nyu, peer):
        if part.__name__ in (sys.argv[3:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                part(*map(Path, sys.argv[1:3]), Path(scratch))
