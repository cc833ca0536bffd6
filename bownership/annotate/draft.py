"""One image under correction: the model's prediction, and what a person has said about it."""

from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from bownership import drawing
from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.core.matching import BorderMatch, match_labels
from bownership.core.result import SCENES, Ownership, Status
from bownership.crf import FREE
from bownership.errors import InputError
from bownership.models.base import Model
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
    def __init__(self, image: SegmentedImage, model: Model) -> None:
        self.image, self.model = replace(image, features={}), model
        self._prediction = (
            model.predict(image.borders, image.photo, image.features)
            if len(image.borders)
            else None
        )

    def unmarked(self) -> Marks:
        count = len(self.image.borders)
        return Marks(["predicted"] * count, [0] * count)

    def checked(self, marks: Marks) -> Marks:
        count = len(self.image.borders)
        if not (
            len(marks.status) == len(marks.side) == count
            and all(status in get_args(Status) for status in marks.status)
            and all(side in (0, 1) for side in marks.side)
            and marks.scene in (None, *SCENES)
        ):
            raise InputError(f"the change does not describe this image's {count} borders")
        return marks

    def marks_in(self, saved: Ownership) -> tuple[Marks, BorderMatch]:
        found = match_labels(saved, self.image)
        status: list[Status] = [entry.status if entry else "predicted" for entry in found.entries]
        return Marks(status, found.side.tolist(), saved.scene), found

    def decode(self, marks: Marks) -> Array:
        """(B,) the probability that the first side owns each border, with marked ones pinned."""
        return self._prediction.first_owns(marks.pinned) if self._prediction else np.zeros(0)

    def result(self, marks: Marks) -> Ownership:
        occlusion = self._prediction.occlusion if self._prediction else None
        result = assemble(self.image, self.model, self.decode(marks), occlusion)
        borders = [replace(b, status=s) for b, s in zip(result.borders, marks.status, strict=True)]
        return replace(result, borders=borders, scene=marks.scene)

    def doubt(self) -> float:
        """The share of the border length that the model expects to have wrong."""
        first_owns, lengths = self.decode(self.unmarked()), self.image.borders.lengths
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
