"""Who owns each border of one image."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from bownership import drawing
from bownership.arrays import Array
from bownership.core.layers import Layers, order_layers

UNLABELLED_NAME = "unlabelled"

# "accepted": a person agreed with the model. "corrected": a person chose the owner.
Status = Literal["predicted", "accepted", "corrected", "no-occlusion"]


@dataclass(frozen=True, eq=False)
class Border:
    regions: tuple[int, int]  # the first is on the left, walking along `points` on screen
    owner: int
    probability: float  # that `owner` is the one in front, if either is
    points: Array = field(repr=False)  # (N, 2) x, y in the photo's pixels
    occlusion: float | None = None  # the probability that either is in front
    status: Status = "predicted"
    cues: dict[str, float] | None = None  # log-odds for the owner by group of cues, largest first

    @property
    def behind(self) -> int:
        return self.regions[self.owner == self.regions[0]]

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    @property
    def middle(self) -> tuple[float, float]:
        along = np.append(0, np.cumsum(np.hypot(*np.diff(self.points, axis=0).T)))
        x, y = (round(float(np.interp(along[-1] / 2, along, axis)), 2) for axis in self.points.T)
        return x, y

    @property
    def owner_path(self) -> Array:
        """`points`, in the direction that has the owner on the left."""
        return self.points if self.owner == self.regions[0] else self.points[::-1]


@dataclass(frozen=True)
class Junction:
    kind: Literal["T", "L", "other"]
    point: tuple[float, float]
    front: int | None = None  # the region that a T or an L votes for


@dataclass(frozen=True)
class Source:
    """The files that a result was made from."""

    photo: Path | None = None
    mask: Path | None = None
    annotator: int = 1
    image_id: int | None = None  # in a COCO file
    stamp: str | None = None  # changes when the files or the model do


@dataclass(eq=False)
class Ownership:
    borders: list[Border] = field(repr=False)
    size: tuple[int, int] | None = None  # the photo's width and height
    model: str | None = None
    model_digest: str | None = field(default=None, repr=False)
    mask_digest: str | None = field(default=None, repr=False)
    names: dict[int, str] = field(default_factory=dict, repr=False)
    junctions: list[Junction] | None = field(default=None, repr=False)
    scene: str | None = None
    labelled_by: str | None = None
    source: Source = field(default=Source(), repr=False)
    # These two are held for drawing and export, and are not saved in the ownership file.
    photo: Image.Image | None = field(default=None, repr=False)
    mask: Array | None = field(default=None, repr=False)

    @property
    def has_confirmed(self) -> bool:
        return self.scene is not None or any(b.status != "predicted" for b in self.borders)

    @property
    def occlusions(self) -> list[Border]:
        """The borders that nobody has marked as "no occlusion"."""
        return [border for border in self.borders if border.status != "no-occlusion"]

    def name(self, region: int) -> str:
        """Such as "person 2", or "region 2" where the mask has no names."""
        return f"{self.names.get(region, 'region')} {region}"

    def describe(self, border: Border) -> str:
        if border.status == "no-occlusion":
            return f"neither {self.name(border.owner)} nor {self.name(border.behind)} is in front"
        return f"{self.name(border.owner)} is in front of {self.name(border.behind)}"

    def layers(self) -> Layers:
        """The regions from front to back, and the borders given up to break cycles."""
        used = [i for i, border in enumerate(self.borders) if border.status != "no-occlusion"]
        borders = self.occlusions
        regions = [region for border in self.borders for region in border.regions]
        if not regions and self.mask is not None:
            regions = [int(self.mask.flat[0])]
        found = order_layers(
            reversed(regions),  # where nothing decides, lower in the picture is nearer
            [(border.owner, border.behind) for border in borders],
            [(b.status != "predicted", b.probability, b.length) for b in borders],
        )
        return Layers(found.order, [used[index] for index in found.broken])

    def strokes(self) -> list[drawing.Stroke]:
        return [
            drawing.Stroke(b.owner_path, drawing.region_colour(b.owner), b.status != "no-occlusion")
            for b in self.borders
        ]

    def background(self) -> Image.Image:
        """The photo or, without one, the regions in shades of grey."""
        if self.photo is not None:
            return self.photo
        if self.mask is not None:
            return drawing.shade_regions(self.mask)
        reach = np.max([[1, 1], *(border.points.max(axis=0) for border in self.borders)], axis=0)
        return Image.new("RGB", self.size or (int(reach[0]), int(reach[1])), "grey")

    def overlay(self) -> Image.Image:
        """The borders on the photo, each with a band on its owner's side, and any junctions."""
        marks = [drawing.Mark(j.point, j.kind) for j in self.junctions or [] if j.kind != "other"]
        background = self.background()
        return drawing.draw_overlay(background, self.size or background.size, self.strokes(), marks)

    def _repr_png_(self) -> bytes:
        packed = io.BytesIO()
        self.overlay().save(packed, "PNG", compress_level=1)
        return packed.getvalue()
