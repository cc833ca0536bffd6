"""What every trainer takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import Image

from bownership.core.features import FeatureSet
from bownership.core.targets import Targets
from bownership.geometry.borders import Borders


@dataclass(frozen=True)
class Example:
    borders: Borders  # cut into parts, where their targets differ
    photo: Image.Image | None
    targets: Targets
    features: Sequence[FeatureSet] = ()  # the photo's own, and then any variants


@dataclass(frozen=True)
class LazyExample:
    """An example that has not been read yet."""

    read: Callable[[], Example | None]  # None if it turns out to have no label
    weight: float = 1.0  # how often it is drawn, relative to the others
    pseudo_labelled: bool = False  # by a model, so it is never held out as a test
