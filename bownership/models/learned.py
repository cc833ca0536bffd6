"""The `fast` and `deep` models: cues, then networks, then a CRF over the whole image."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array, sigmoid
from bownership.backbones import dinov2 as backbone
from bownership.core.features import Features
from bownership.cues.tables import Cues, measure_cues
from bownership.errors import InputError, ModelError
from bownership.geometry.borders import Borders, trace_borders
from bownership.models import border_graph
from bownership.models.base import Model, Prediction
from bownership.models.inputs import Scaling, prepare_inputs
from bownership.models.network import Architecture, run_network, weight_shapes
from bownership.networks.optimiser import Weights
from bownership.workers import one_blas_thread

WITH_PHOTO, MASK_ALONE = 0, 1
PARTNER_SHARE = 0.25
_PARTNER = "partner/"


@dataclass(eq=False)
class LearnedModel(Model):
    kind: str
    size: Architecture
    scaling: Scaling
    networks: Sequence[Weights]  # their scores are averaged
    crf: Array  # (2, weights) for WITH_PHOTO and MASK_ALONE
    knows_occlusion: bool  # whether its training data had borders that are no occlusion
    partner: "LearnedModel | None" = None  # a fast model, whose errors differ from a deep one's
    backbone_folder: str | Path | None = None
    withheld: frozenset[str] = frozenset()  # groups of cues, to measure what they add

    def predict(
        self, borders: Borders, photo: Image.Image | None, features: Features | None = None
    ) -> Prediction:
        if self.kind == "deep" and features is None:
            if photo is None:
                raise InputError(
                    "the deep model needs a photo; the fast model works from a mask alone"
                )
            [features] = backbone.load_backbone(self.backbone_folder).features([photo])
        # Idle BLAS threads would spin on the cores that the backbone needs for the next photo.
        with one_blas_thread() if self.kind == "deep" else nullcontext():
            cues = measure_cues(borders, photo, features)
            scores, occlusion = self.score(cues)
            graph = border_graph.border_graph(cues, scores, occlusion)
            potentials = graph.potentials(self.crf[MASK_ALONE if photo is None else WITH_PHOTO])

        def reasons() -> dict[str, Array]:
            groups = dict.fromkeys(group for _, group in cues.tables)
            return {group: scores - self.score(cues, {group})[0] for group in groups}

        return Prediction(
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
            theirs = self.partner.score(replace(cues, patches=None), hidden)
            scores += PARTNER_SHARE * (np.array(theirs) - scores)
        return scores[0], scores[1] * self.knows_occlusion

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        settings = {"kind": self.kind, "size": asdict(self.size), "networks": len(self.networks)}
        arrays = {f"scaling/{level}/{group}": rows for (level, group), rows in self.scaling.items()}
        for number, weights in enumerate(self.networks):
            arrays |= {f"network{number}/{n}": w.astype(np.float16) for n, w in weights.items()}
        if self.partner:
            settings["partner"], theirs = self.partner.pack()
            arrays |= {_PARTNER + name: values for name, values in theirs.items()}
        return settings | {"knows_occlusion": self.knows_occlusion}, arrays | {"crf": self.crf}

    @classmethod
    def unpack(cls, settings: dict[str, Any], arrays: dict[str, Array]) -> "LearnedModel":
        kind, size, partner = settings["kind"], Architecture(**settings["size"]), None
        if kind == "deep" and "partner" in settings:
            names = [name for name in arrays if name.startswith(_PARTNER)]
            theirs = {name.removeprefix(_PARTNER): arrays[name] for name in names}
            partner = cls.unpack({**settings["partner"], "kind": "fast"}, theirs)
            arrays = {name: values for name, values in arrays.items() if name not in names}
        if max(size.station_layers, size.side_layers, settings["networks"]) > len(arrays):
            raise ModelError("lists more layers than it has weights for")
        counts = _cue_counts(kind)
        keys = [key for key in sorted(counts) if "scaling/{}/{}".format(*key) in arrays]
        scaling = {key: arrays["scaling/{}/{}".format(*key)].astype(np.float32) for key in keys}
        shapes = weight_shapes(size, scaling, backbone.CHANNELS if kind == "deep" else 0)
        numbers = range(settings["networks"])
        expected = {f"network{n}/{name}": shape for n in numbers for name, shape in shapes.items()}
        expected |= {"scaling/{}/{}".format(*key): (2, counts[key]) for key in keys}
        expected["crf"] = (2, border_graph.WEIGHT_COUNT)
        found = {name: values.shape for name, values in arrays.items()}
        if (
            found != expected
            or not numbers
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


def _cue_counts(kind: str) -> dict[tuple[str, str], int]:
    """How many cues each table has, found by measuring a tiny image."""
    features = Features(np.ones((1, 1, 1), np.float32)) if kind == "deep" else None
    photo = Image.new("RGB", (16, 16))
    cues = measure_cues(trace_borders(np.array([[1, 2]])), photo, features)
    return {key: len(table) for key, table in cues.tables.items()}
