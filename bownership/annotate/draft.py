"""One image under correction: the model's prediction, and what a person has said about it."""

from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from bownership import drawing
from bownership.arrays import Array
from bownership.core.border import Status
from bownership.core.image import SegmentedImage
from bownership.core.matching import BorderMatch, match_labels
from bownership.core.result import SCENES, Ownership
from bownership.crf import FREE
from bownership.errors import InputError
from bownership.geometry.cuts import Parts
from bownership.models.base import Model
from bownership.models.prediction import no_owners
from bownership.pipeline.label import assemble


@dataclass(frozen=True)
class Marks:
    """For each border, its status and the side (0 or 1) in front. A predicted side is not kept."""

    status: list[Status]
    side: list[int]
    scene: str | None = None

    @property
    def pinned(self) -> Array:
        chosen = [status in ("accepted", "corrected") for status in self.status]
        return np.where(chosen, self.side, FREE).astype(int)


class Draft:
    """Its borders are the parts in the saved file or, without one, those that the model gives."""

    def __init__(self, image: SegmentedImage, model: Model) -> None:
        self.image, self.model = replace(image, features={}), model
        borders = image.borders
        self._prediction = model.predict(borders, image.photo, image.features) if borders else None
        self._proposed = self._prediction.decode() if self._prediction else no_owners(borders)

    def marks_in(self, saved: Ownership | None) -> tuple[Marks, BorderMatch]:
        parts, count = self._proposed.parts, len(self._proposed.first_owns)
        found = BorderMatch(parts, [None] * count, np.zeros(count, int), [])
        if saved:
            found = match_labels(saved, self.image)
        status: list[Status] = [entry.status if entry else "predicted" for entry in found.entries]
        return Marks(status, found.side.tolist(), saved.scene if saved else None), found

    def result(self, marks: Marks, parts: Parts) -> Ownership:
        """Decoded again, with the marked borders pinned."""
        count = len(parts.borders)
        if not (
            len(marks.status) == len(marks.side) == count
            and all(status in get_args(Status) for status in marks.status)
            and all(side in (0, 1) for side in marks.side)
            and marks.scene in (None, *SCENES)
        ):
            raise InputError(f"the change does not describe this image's {count} borders")
        crf = self._prediction
        owners = crf.decode_parts(parts, marks.pinned) if crf else self._proposed
        result = assemble(self.image, self.model, owners)
        borders = [replace(b, status=s) for b, s in zip(result.borders, marks.status, strict=True)]
        return replace(result, borders=borders, scene=marks.scene)

    def doubt(self) -> float:
        """The share of the border length that the model expects to have wrong."""
        first_owns, lengths = self._proposed.first_owns, self._proposed.parts.borders.lengths
        return float(np.minimum(first_owns, 1 - first_owns) @ lengths / max(1, lengths.sum()))


def shapes(result: Ownership, size: tuple[int, int]) -> list[dict[str, Any]]:
    """What the page needs to draw and name each border."""
    smoothing = drawing.band_width(size, len(result.borders))
    return [
        {
            "names": [result.name(region) for region in border.regions],
            "line": drawing.outline_figure(border.points, smoothing).line.round(1).tolist(),
            "occlusion": border.occlusion,
        }
        for border in result.borders
    ]


def state(result: Ownership) -> dict[str, Any]:
    return {
        "status": [border.status for border in result.borders],
        "side": [int(border.owner == border.regions[1]) for border in result.borders],
        "probability": [border.probability for border in result.borders],
        "scene": result.scene,
    }
