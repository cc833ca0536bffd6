"""The `fast` and `deep` models: cues, then networks, then a CRF over the whole image."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array, sigmoid
from bownership.core.features import FeatureSet
from bownership.cues.groups import CUE_GROUPS, backbones_for, photo_groups
from bownership.cues.tables import Cues, measure_cues
from bownership.errors import InputError, ModelError
from bownership.geometry.borders import Borders
from bownership.models import border_graph
from bownership.models.base import Model
from bownership.models.inputs import Scaling, prepare_inputs
from bownership.models.network import LayerSizes, run_network, weight_shapes
from bownership.models.prediction import Prediction
from bownership.networks.optimiser import Weights
from bownership.workers import one_blas_thread

WITH_PHOTO, MASK_ALONE = 0, 1
PARTNER_SHARE = 0.25
_PARTNER = "partner/"


@dataclass(frozen=True, eq=False)
class LearnedModel(Model):
    architecture = "border network"

    size: LayerSizes
    scaling: Scaling = field(repr=False)
    networks: Sequence[Weights] = field(repr=False)  # their scores are averaged
    crf: Array = field(repr=False)  # (2, weights) for WITH_PHOTO and MASK_ALONE
    knows_occlusion: bool  # whether its training data had borders that are no occlusion
    partner: "LearnedModel | None" = None  # a second model, whose errors differ from this one's
    withheld: frozenset[str] = frozenset()  # groups of cues, to measure what they add

    @cached_property
    def cues(self) -> tuple[str, ...]:
        used = {group for _, group in self.scaling} | set(self.partner.cues if self.partner else ())
        return tuple(group for group in CUE_GROUPS if group in used)

    @property
    def backbone_names(self) -> tuple[str, ...]:
        return backbones_for(self.cues)

    @property
    def reads_photos(self) -> bool:
        return bool(photo_groups(self.cues) or self.backbone_names)

    def predict(
        self, borders: Borders, photo: Image.Image | None, features: FeatureSet | None = None
    ) -> Prediction:
        if photo is not None:
            features = self.features_of(photo, features)
        elif self.backbone_names and not features:
            raise InputError(
                f"the {self.kind} model needs a photo; the fast model works from a mask alone"
            )
        # Idle BLAS threads would spin on the cores that the backbone needs for the next photo.
        with one_blas_thread() if self.backbone_names else nullcontext():
            cues = measure_cues(self.cues, borders, photo, features)
            scores, occlusion = self.score(cues)
            graph = border_graph.border_graph(cues, scores, occlusion)
            potentials = graph.potentials(self.crf[MASK_ALONE if photo is None else WITH_PHOTO])

        def reasons() -> dict[str, Array]:
            groups = dict.fromkeys(group for _, group in cues.tables)
            return {group: scores - self.score(cues, {group})[0] for group in groups}

        return Prediction(
            borders,
            borders.of_crack,
            border_graph.anchored(potentials, scores),
            sigmoid(occlusion) if self.knows_occlusion else None,
            reasons,
        )

    def score(self, cues: Cues, hidden: Collection[str] = ()) -> tuple[Array, Array]:
        """The networks' mean log-odds of ownership and of occlusion, without `hidden` groups."""
        hidden = {*hidden, *self.withheld}
        inputs = prepare_inputs([cues], self.scaling, [hidden])
        scores = np.mean([run_network(weights, inputs) for weights in self.networks], 0, float)
        if self.partner:
            scores += PARTNER_SHARE * (np.array(self.partner.score(cues, hidden)) - scores)
        return scores[0], scores[1] * self.knows_occlusion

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
    def unpack(cls, settings: dict[str, Any], arrays: dict[str, Array]) -> "LearnedModel":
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
        shapes = weight_shapes(size, scaling)
        numbers = range(settings["networks"])
        expected = {f"network{n}/{name}": shape for n in numbers for name, shape in shapes.items()}
        expected |= {_scaling_name(key): (2, count) for key, count in counts.items()}
        expected["crf"] = (2, border_graph.WEIGHT_COUNT)
        if (
            {name: values.shape for name, values in arrays.items()} != expected
            or not numbers
            or border_graph.CUE_GROUP not in groups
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
