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
from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions, Reading
from bownership.geometry.borders import Borders

UNLABELLED_NAME = "unlabelled"

SCENES = ("indoor", "outdoor")

Status = Literal["predicted", "accepted", "corrected", "no-occlusion"]


@dataclass(frozen=True, eq=False)
class Border:
    """One stretch of contour between two regions, with its owner.

    Attributes
    ----------
    regions : (int, int)
        The mask's ids. The first is on the left, walking along `points` on screen.
    owner : int
        The region in front. `behind` is the other.
    probability : float
        That `owner` is the one in front, if either is.
    points : (N, 2) array
        x and y in the photo's pixels. `length` and `middle` follow from them.
    occlusion : float or None
        The probability that either region is in front.
    status : str
        "predicted"; or a person has "accepted" or "corrected" it, or marked it "no-occlusion".
    cues : dict or None
        With `explain`: log-odds for the owner by group of cues, largest first.

    Examples
    --------
    >>> border = bownership.Border((3, 7), 7, 0.9, np.array([[0, 0], [0, 10]]))
    >>> border.behind, border.length, border.middle
    (3, 10.0, (0.0, 5.0))
    """

    regions: tuple[int, int]
    owner: int
    probability: float
    points: Array = field(repr=False)
    occlusion: float | None = None
    status: Status = "predicted"
    cues: dict[str, float] | None = None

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
    """A point where regions meet, or a sharp corner of one border.

    Attributes
    ----------
    kind : str
        "T", "L" or "other".
    point : (float, float)
    front : int or None
        The region that a T or an L votes for.

    Examples
    --------
    >>> junctions = bownership.label(photo, mask, explain=True).junctions
    >>> 5 in {junction.front for junction in junctions if junction.kind == "T"}
    True
    """

    kind: Literal["T", "L", "other"]
    point: tuple[float, float]
    front: int | None = None


@dataclass(frozen=True)
class Source:
    """The files that a result was made from.

    Attributes
    ----------
    photo, mask : Path or None
    options : MaskOptions
        The arguments of `label` that said how to read the mask, such as `options.min_score`.
    annotator : int
        Whose labelling was taken from a file with several.
    image_id : int, str or None
        The image's id in a COCO file.
    stamp : str or None
        In a folder's results: changes when the files or the model do.

    Examples
    --------
    >>> result.source.mask.name
    'coffee.png'
    """

    photo: Path | None = None
    mask: Path | None = None
    options: MaskOptions = DEFAULT_OPTIONS
    image_id: int | str | None = None
    stamp: str | None = None

    @property
    def annotator(self) -> int:
        return self.options.annotator


@dataclass(eq=False)
class Ownership:
    """Who owns each border of one image. A notebook shows it as its overlay.

    Attributes
    ----------
    borders : list of Border
    size : (int, int) or None
        The photo's width and height.
    names : dict
        The mask's name for each region id, where it has one.
    junctions : list of Junction, or None without `explain`
    source : Source
    reading : Reading or None
        What the mask was taken for, and what was repaired or left out.
    model, model_digest, mask_digest : str or None
        The kind of model, and hashes of its weights and of the mask as it was read.
    scene, labelled_by : str or None
        "indoor" or "outdoor", and who gave the labels.
    unmatched : list of Border
        Saved labels that fit no border of the mask. `annotate` keeps them here.
    photo : PIL.Image.Image or None
    mask : (H, W) array or None
        The repaired mask. It and `photo` are None in a result that was loaded from a file.

    Examples
    --------
    >>> result.size, result.model, result.mask.shape
    ((600, 400), 'fast', (400, 600))
    """

    borders: list[Border] = field(repr=False)
    size: tuple[int, int] | None = None
    model: str | None = None
    model_digest: str | None = field(default=None, repr=False)
    mask_digest: str | None = field(default=None, repr=False)
    names: dict[int, str] = field(default_factory=dict, repr=False)
    junctions: list[Junction] | None = field(default=None, repr=False)
    scene: str | None = None
    labelled_by: str | None = None
    source: Source = field(default=Source(), repr=False)
    unmatched: list[Border] = field(default_factory=list, repr=False)
    reading: Reading | None = field(default=None, repr=False)
    # These two are held for drawing and export, and are not saved in the ownership file.
    photo: Image.Image | None = field(default=None, repr=False)
    traced: Borders | None = field(default=None, repr=False)

    @property
    def mask(self) -> Array | None:
        return None if self.traced is None else self.traced.regions.mask

    @property
    def labels(self) -> list[Border]:
        return [b for b in self.borders if b.status != "predicted"] + self.unmatched

    @property
    def has_confirmed(self) -> bool:
        return bool(self.scene or self.labels)

    @property
    def occlusions(self) -> list[Border]:
        """The borders that nobody has marked as "no occlusion"."""
        return [border for border in self.borders if border.status != "no-occlusion"]

    def name(self, region: int) -> str:
        """Name a region for people.

        Parameters
        ----------
        region : int

        Returns
        -------
        str
            Such as "person 2", or "region 2" where the mask has no names.

        Examples
        --------
        >>> result.name(2)
        'region 2'
        """
        return f"{self.names.get(region, 'region')} {region}"

    def describe(self, border: Border) -> str:
        """Say in words who owns a border.

        Parameters
        ----------
        border : Border

        Returns
        -------
        str

        Examples
        --------
        >>> result.describe(max(result.borders, key=lambda border: border.length))
        'region 3 is in front of region 2'
        """
        if border.status == "no-occlusion":
            return f"neither {self.name(border.owner)} nor {self.name(border.behind)} is in front"
        return f"{self.name(border.owner)} is in front of {self.name(border.behind)}"

    def layers(self) -> Layers:
        """Put the regions in order from front to back.

        Returns
        -------
        Layers

        Examples
        --------
        >>> order = result.layers().order
        >>> order.index(5) < order.index(3) < order.index(2)  # cup, saucer, table
        True
        """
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
        """Draw the borders on the photo, each with a band on its owner's side, and any junctions.

        Returns
        -------
        PIL.Image.Image

        Examples
        --------
        >>> result.overlay().save("overlay.png")
        """
        marks = [drawing.Mark(j.point, j.kind) for j in self.junctions or [] if j.kind != "other"]
        background = self.background()
        return drawing.draw_overlay(background, self.size or background.size, self.strokes(), marks)

    def _repr_png_(self) -> bytes:
        packed = io.BytesIO()
        self.overlay().save(packed, "PNG", compress_level=1)
        return packed.getvalue()
