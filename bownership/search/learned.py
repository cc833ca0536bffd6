"""The `learned` method: a two-layer network scores the differences between two photos."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array, sigmoid
from bownership.errors import ModelError
from bownership.files.archive import SHIPPED, archive_kind, encode_archive, read_archive
from bownership.files.reading import reading
from bownership.networks.optimiser import Weights
from bownership.networks.perceptron import perceptron
from bownership.search import global_features
from bownership.search.method import Description, Details, Method, Tables

SHIPPED_SIMILARITY = SHIPPED / "similarity.npz"
VERSION = 1
SIMILARITY_FILE = archive_kind("similarity", VERSION)
HIDDEN = 24


def weight_shapes(inputs: int) -> dict[str, tuple[int, ...]]:
    return {
        "scale": (inputs,),
        "hidden": (inputs, HIDDEN),
        "bias": (HIDDEN,),
        "output": (HIDDEN,),
        "offset": (1,),
    }


def pair_scores(weights: Weights, pairs: Array) -> Array:
    """Log-odds that the photos of each pair are alike."""
    hidden = [(weights["hidden"], weights["bias"])]
    return perceptron(pairs * weights["scale"], hidden, weights["output"]) + weights["offset"]


@dataclass(frozen=True, eq=False)
class Learned(Method):
    features: list[str]
    weights: dict[str, Array]

    def describe(self, photo: Image.Image, mask: Array | None = None) -> Description:
        return Description(
            global_features.measure(global_features.working_copy(photo), self.features)
        )

    def score(self, query: Description, tables: Tables, details: Details, top: int) -> Array:
        pairs = global_features.pair_features(tables["vectors"], query.vector, self.features)
        return sigmoid(pair_scores(self.weights, pairs).astype(float))

    def encode(self) -> bytes:
        return encode_archive("similarity", VERSION, {"features": self.features}, self.weights)

    def settings(self) -> dict[str, Any]:
        return {
            "features": self.features,
            "weights": {n: w.tolist() for n, w in self.weights.items()},
        }

    @classmethod
    def checked(cls, features: list[str], weights: dict[str, Any]) -> Learned:
        arrays = {name: np.asarray(values, np.float32) for name, values in weights.items()}
        if (
            features != [name for name in global_features.FEATURES if name in features]
            or {n: a.shape for n, a in arrays.items()}
            != weight_shapes(sum(global_features.pair_widths(features)))
            or not all(np.isfinite(values).all() for values in arrays.values())
        ):
            raise ModelError("does not have the weights of a similarity network")
        return cls(features, arrays)

    @classmethod
    def load(cls, path: Path) -> Learned:
        with reading(path, "similarity file", ModelError):
            settings, weights = read_archive(path, "similarity", VERSION, 1_000_000)
            return cls.checked(settings["features"], weights)
