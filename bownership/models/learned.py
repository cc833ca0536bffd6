"""What the `fast` and `deep` models share: their cues, their networks' weights, and their file."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.cues.groups import CUE_GROUPS, photo_groups
from bownership.cues.tables import Cues, measure_cues
from bownership.errors import InputError, ModelError
from bownership.geometry.borders import Borders
from bownership.models.base import Model
from bownership.models.features import CueSources
from bownership.models.inputs import Scaling
from bownership.models.network import LayerSizes
from bownership.models.prediction import Prediction
from bownership.networks.optimiser import Weights
from bownership.workers import one_blas_thread

WITH_PHOTO, MASK_ALONE = 0, 1
PARTNER_SHARE = 0.25
_PARTNER = "partner/"


@dataclass(frozen=True, eq=False)
class LearnedModel(Model):
    crf_weights: ClassVar[int]
    needed_group: ClassVar[str]  # of cues, without which it cannot run

    size: LayerSizes
    scaling: Scaling = field(repr=False)
    networks: Sequence[Weights] = field(repr=False)  # their scores are averaged
    crf: Array = field(repr=False)  # (2, weights) for WITH_PHOTO and MASK_ALONE
    knows_occlusion: bool  # whether its training data had borders that are no occlusion
    partner: LearnedModel | None = None  # a second model, whose errors differ from this one's
    withheld: frozenset[str] = frozenset()  # groups of cues, to measure what they add

    @cached_property
    def cues(self) -> tuple[str, ...]:
        used = {group for _, group in self.scaling} | set(self.partner.cues if self.partner else ())
        return tuple(group for group in CUE_GROUPS if group in used)

    @property
    def backbone_names(self) -> tuple[str, ...]:
        return CueSources(self.cues).backbone_names

    @property
    def reads_photos(self) -> bool:
        return bool(photo_groups(self.cues) or self.backbone_names)

    def predict(
        self, borders: Borders, photo: Image.Image | None, features: FeatureSet | None = None
    ) -> Prediction:
        if photo is not None:
            features = CueSources(self.cues, runtime=self.runtime).features_of(photo, features)
        elif self.backbone_names and not features:
            raise InputError(
                f"the {self.kind} model needs a photo; the fast model works from a mask alone"
            )
        # Idle BLAS threads would spin on the cores that the backbone needs for the next photo.
        with one_blas_thread() if self.backbone_names else nullcontext():
            cues = measure_cues(self.cues, borders, photo, features)
            return self.predict_from(cues, borders, MASK_ALONE if photo is None else WITH_PHOTO)

    @abstractmethod
    def predict_from(self, cues: Cues, borders: Borders, seen: int) -> Prediction:
        """`seen` is WITH_PHOTO or MASK_ALONE."""

    @staticmethod
    @abstractmethod
    def weight_shapes(size: LayerSizes, scaling: Scaling) -> dict[str, tuple[int, ...]]: ...

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        settings = {"kind": self.kind, **self.description(), "size": asdict(self.size)}
        settings |= {"networks": len(self.networks), "knows_occlusion": self.knows_occlusion}
        arrays = {_scaling_name(key): rows for key, rows in self.scaling.items()}
        for number, weights in enumerate(self.networks):
            arrays |= {f"network{number}/{n}": w.astype(np.float16) for n, w in weights.items()}
        if self.partner:
            settings["partner"], theirs = self.partner.pack()
            arrays |= {_PARTNER + name: values for name, values in theirs.items()}
        return settings, arrays | {"crf": self.crf}

    @classmethod
    def unpack(cls, settings: dict[str, Any], arrays: dict[str, Array]) -> Self:
        kind, size, partner = settings["kind"], LayerSizes(**settings["size"]), None
        if "partner" in settings:
            names = [name for name in arrays if name.startswith(_PARTNER)]
            theirs = {name.removeprefix(_PARTNER): arrays[name] for name in names}
            partner = cls.unpack(settings["partner"], theirs)
            arrays = {name: values for name, values in arrays.items() if name not in names}
        if max(size.station_layers, size.side_layers, settings["networks"]) > len(arrays):
            raise ModelError("lists more layers than it has weights for")
        if unknown := [group for group in settings["cues"] if group not in CUE_GROUPS]:
            raise ModelError(f"needs the cues {unknown[0]!r}, which only a later bownership has")
        # Its partner may read groups that it does not.
        groups = [group for group in settings["cues"] if group in scaled_groups(arrays)]
        counts = {(level, g): n for g in groups for level, n in CUE_GROUPS[g].counts.items()}
        scaling = {key: arrays[_scaling_name(key)].astype(np.float32) for key in sorted(counts)}
        shapes = cls.weight_shapes(size, scaling)
        numbers = range(settings["networks"])
        expected = {f"network{n}/{name}": shape for n in numbers for name, shape in shapes.items()}
        expected |= {_scaling_name(key): (2, count) for key, count in counts.items()}
        expected["crf"] = (2, cls.crf_weights)
        if (
            {name: values.shape for name, values in arrays.items()} != expected
            or not numbers
            or cls.needed_group not in groups
            or any((rows[1] <= 0).any() for rows in scaling.values())
        ):
            raise ModelError(f"does not have the weights of a {kind} model")
        networks = [
            {name: arrays[f"network{n}/{name}"].astype(np.float32) for name in shapes}
            for n in numbers
        ]
        return cls(
            kind, size, scaling, networks, arrays["crf"], bool(settings["knows_occlusion"]), partner
        )


def scaled_groups(arrays: Iterable[str]) -> set[str]:
    """The groups of cues that a model file's own networks read, from the names of its arrays."""
    return {name.rpartition("/")[2] for name in arrays if name.startswith("scaling/")}


def _scaling_name(key: tuple[str, str]) -> str:
    return "scaling/{}/{}".format(*key)
