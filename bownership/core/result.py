"""Who owns each border of one image."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from bownership import drawing
from bownership.arrays import Array
from bownership.core import backdrops
from bownership.core.border import Border
from bownership.core.layers import Layers, order_layers
from bownership.core.pairs import Pair, find_pairs, surer_than
from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions, Reading
from bownership.geometry.borders import Borders
from bownership.geometry.regions import Regions

SCENES = ("indoor", "outdoor")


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
    file_digest : str or None
        Of the bytes of the mask's file.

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
    file_digest: str | None = None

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
    regions, instances : list of int
        The ids of all regions, and of all but the `background`.
    background : set of int
        The regions that are no object, such as a label image's 0.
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
    # These are held for drawing and export, and are not saved in the ownership file.
    photo: Image.Image | None = field(default=None, repr=False)
    traced: Borders | None = field(default=None, repr=False)
    as_read: Regions | None = field(default=None, repr=False)  # where the mask was repaired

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
    def regions(self) -> list[int]:
        if not self.borders and self.mask is not None:
            return [int(self.mask.flat[0])]
        return sorted({region for border in self.borders for region in border.regions})

    @property
    def background(self) -> set[int]:
        if self.reading:
            return set(self.reading.background)
        # A typed file, or one from 0.1.0, does not say. Only a .seg file numbers objects from 0.
        named, mask = backdrops.named_background(self.names), self.source.mask
        is_object = 0 in self.names or (mask and mask.suffix.lower() == ".seg")
        return named if named or is_object else {0}

    @property
    def instances(self) -> list[int]:
        return sorted(set(self.regions) - self.background)

    def backdrops(self) -> dict[int, float]:
        """The regions that are likely to lie behind, with the log-odds."""
        return (
            dict.fromkeys(self.reading.stuff if self.reading else (), backdrops.STUFF_ODDS)
            | dict.fromkeys(self.background, backdrops.BACKGROUND_ODDS)
            | backdrops.named_backdrops(self.names)
        )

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

    def describe(self, border: Border | Pair) -> str:
        """Say in words who is in front.

        Parameters
        ----------
        border : Border or Pair

        Returns
        -------
        str

        Examples
        --------
        >>> result.describe(max(result.borders, key=lambda border: border.length))
        'region 3 is in front of region 2'
        """
        if isinstance(border, Pair):
            fronts, regions = len(border.front), [*border.claims, border.regions][0]
        else:
            fronts, regions = border.status != "no-occlusion", (border.owner, border.behind)
        forms = (
            "neither {} nor {} is in front",
            "{} is in front of {}",
            "{} and {} hide each other",
        )
        return forms[fronts].format(*map(self.name, regions))

    def pairs(self) -> list[Pair]:
        """Say who is in front for each two regions that touch along more than a speck.

        Returns
        -------
        list of Pair
            In the order of their ids. The background's pairs are among them.

        Examples
        --------
        >>> [result.describe(pair) for pair in result.pairs() if pair.regions == (3, 5)]
        ['region 5 is in front of region 3']
        """
        return find_pairs(self.borders, self.size)

    def occlusion_matrix(self, min_probability: float = 0) -> tuple[list[int], Array]:
        """Say which instance hides which. The background is no instance.

        Parameters
        ----------
        min_probability : float
            Leave out the pairs that are less sure.

        Returns
        -------
        ids : list of int
        matrix : (N, N) array of 0 and 1
            1 where the row's instance hides a part of the column's, as in InstaOrder.

        Examples
        --------
        >>> ids, matrix = result.occlusion_matrix()
        >>> int(matrix[ids.index(5), ids.index(3)]), int(matrix[ids.index(3), ids.index(5)])
        (1, 0)
        """
        ids = self.instances
        place = {region: index for index, region in enumerate(ids)}
        matrix = np.zeros((len(ids), len(ids)), np.uint8)
        for pair in surer_than(self.pairs(), min_probability):
            if place.keys() >= set(pair.regions):
                for front, back in pair.claims:
                    matrix[place[front], place[back]] = 1
        return ids, matrix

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
        order = self.order_by(self.pairs())
        place = {region: index for index, region in enumerate(order)}
        against = [
            b.status != "no-occlusion" and place[b.owner] > place[b.behind] for b in self.borders
        ]
        return Layers(order, np.flatnonzero(against).tolist())

    def order_by(self, pairs: list[Pair]) -> list[int]:
        nearness = backdrops.nearness(self.borders, self.size) or dict.fromkeys(self.regions, 0.0)
        return order_layers(nearness, pairs, self.backdrops())

    def strokes(self) -> list[drawing.Stroke]:
        return [
            drawing.Stroke(b.owner_path, drawing.region_colour(b.owner), b.status != "no-occlusion")
            for b in self.borders
        ]

    def marks(self) -> list[drawing.Mark]:
        return [drawing.Mark(j.point, j.kind) for j in self.junctions or [] if j.kind != "other"]

    def canvas(self) -> Image.Image:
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
        canvas = self.canvas()
        return drawing.draw_overlay(canvas, self.size or canvas.size, self.strokes(), self.marks())

    def _repr_png_(self) -> bytes:
        packed = io.BytesIO()
        self.overlay().save(packed, "PNG", compress_level=1)
        return packed.getvalue()
