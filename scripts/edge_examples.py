"""The photos and targets that train the edge models."""

from functools import partial

import numpy as np
from backbone_cache import BACKBONE, cached_features
from segmentation_measures import bsds_images

import bownership
from bownership.core.targets import Targets
from bownership.datasets.label_files import list_labelled
from bownership.detectors.contours import target_maps
from bownership.detectors.training import EdgeExample
from bownership.files.images import read_photo
from bownership.geometry.borders import trace_borders
from bownership.models.features import CueSources
from bownership.pipeline.train_edges import read_edge_example
from bownership.workers import run_all

STAND_IN = "stand-in-edges.npz"


def bsds_targets(folder, cache):
    """People drew about five segmentations of each photo. Their owners are model-labelled."""
    model, found = bownership.load_model("deep"), []
    sources = CueSources(model.cues)
    for photo, masks in bsds_images(folder):
        path = cache / f"{photo.stem}.npz"
        if not path.exists():
            picture = read_photo(photo).image
            known = {BACKBONE.name: cached_features(photo, cache)}
            features, maps = sources.features_of(picture, known), []
            for borders in map(trace_borders, masks):
                guess = model.predict(borders, picture, features).decode()
                ones = np.ones(len(guess.first_owns))
                targets = Targets(guess.first_owns, ones, guess.occlusion, ones)
                maps.append(target_maps(guess.parts.borders, targets, picture.size))
            cache.mkdir(parents=True, exist_ok=True)
            np.savez_compressed(path, np.mean(maps, axis=0, dtype=np.float32).astype(np.float16))
        with np.load(path) as stored:
            found.append(EdgeExample(read_photo(photo).image, stored["arr_0"]))
    return found


def labelled(folder, complete):
    read = partial(read_edge_example, complete=complete)
    return list(filter(None, run_all(read, list_labelled(folder))))


def training_sets(data, cache):
    """Call it before PyTorch starts, since it forks."""
    sets = {
        "berkeley": labelled(data / "berkeley/train", True),
        "nyu": labelled(data / "nyu/train", False),
    }
    return sets | {"bsds": bsds_targets(data / "bsds500/val", cache)}
