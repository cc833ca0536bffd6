"""What every model offers, and what every trainer takes."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from PIL import Image

from bownership.arrays import Array
from bownership.core.features import Features
from bownership.core.targets import Targets
from bownership.crf import Potentials, marginals
from bownership.geometry.borders import Borders


@dataclass(frozen=True)
class Prediction:
    """A model's view of one image: a CRF with a node for each border. Label 0 is its first side."""

    potentials: Potentials
    occlusion: Array | None  # (B,) probabilities
    reasons: Callable[[], dict[str, Array]]  # by group of cues, (B,) log-odds for the first side

    def first_owns(self, pinned: Array | None = None) -> Array:
        """(B,) the probability that the first side owns each border."""
        return marginals(self.potentials, pinned)[:, 0]


class Model(ABC):
    kind: str

    @abstractmethod
    def predict(
        self, borders: Borders, photo: Image.Image | None, features: Features | None = None
    ) -> Prediction:
        """Judge an image that has at least one border. `features` saves running the backbone."""

    @abstractmethod
    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The settings and arrays that a model file holds."""

    @cached_property
    def digest(self) -> str:
        settings, arrays = self.pack()
        content = json.dumps(settings, sort_keys=True).encode()
        content += b"".join(arrays[name].tobytes() for name in sorted(arrays))
        return hashlib.sha256(content).hexdigest()[:16]


@dataclass(frozen=True)
class Example:
    borders: Borders
    photo: Image.Image | None
    targets: Targets
    features: Sequence[Features] = ()  # for `deep`: the photo's own, and then any variants


@dataclass(frozen=True)
class LazyExample:
    """An example that has not been read yet."""

    read: Callable[[], Example | None]  # None if it turns out to have no label
    weight: float = 1.0  # how often it is drawn, relative to the others
    pseudo_labelled: bool = False  # by a model, so it is never held out as a test
