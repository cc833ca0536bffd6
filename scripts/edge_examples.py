"""The photos and targets that train the edge models."""

from functools import partial
from pathlib import Path

import numpy as np
from backbone_cache import BACKBONE, cached, cached_features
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

STAND_IN = Path(__file__).with_name("stand-in-edges.npz")


def bsds_targets(folder, cache):
    """People drew about five segmentations of each photo. Their owners are model-labelled."""
    model = bownership.load_model("deep")

    def targets(path, photo, masks):
        known = {BACKBONE.name: cached_features(path, cache)}
        features, maps = CueSources(model.cues).features_of(photo, known), []
        for borders in map(trace_borders, masks):
            guess = model.predict(borders, photo, features).decode()
            ones = np.ones(len(guess.first_owns))
            owners = Targets(guess.first_owns, ones, guess.occlusion, ones)
            maps.append(target_maps(guess.parts.borders, owners, photo.size))
        return np.mean(maps, axis=0, dtype=np.float32).astype(np.float16)

    def example(path, masks):
        photo = read_photo(path).image
        compute = partial(targets, path, photo, masks)
        return EdgeExample(photo, np.array(cached(cache / model.digest, photo.tobytes(), compute)))

    return [example(*image) for image in bsds_images(folder)]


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
