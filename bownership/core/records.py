"""The fields of the ownership file. They check a file, and give its JSON Schema."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from bownership.core.border import Basis, Status
from bownership.core.reading import MaskKind

VERSION = 1
FURTHEST = 1_000_000  # pixels; bounds the work that a damaged point can cause

Id = Annotated[int, Meta(ge=-(2**63) + 1, le=2**63 - 1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Side = Annotated[int, Meta(ge=1, le=FURTHEST)]
Point = Annotated[
    tuple[int | float, int | float],
    Meta(description="x and y in the photo's pixels; pixel (0, 0) spans 0 to 1."),
]


def _about(text: str) -> Meta:
    return Meta(description=text)


class BorderRecord(Struct, kw_only=True, omit_defaults=True, gc=False):
    """One stretch of contour between two regions."""

    regions: Annotated[
        tuple[Id, Id],
        _about("The mask's ids. The first lies on the left along the points, on screen."),
    ]
    owner: Annotated[Id | None, _about("The region in front. Null means no occlusion.")]
    probability: Annotated[Share | None, _about("That the owner is in front, if either is.")] = None
    occlusion: Annotated[Share | None, _about("That either region is in front.")] = None
    status: Annotated[Status | None, _about("A border without one is a label.")] = None
    basis: Annotated[
        Basis | None,
        _about("Accepted unseen with its image, copied from other labels, or overruling them."),
    ] = None
    was: Annotated[Status | None, _about("The status before it was marked no-occlusion.")] = None
    cues: Annotated[
        dict[str, float] | None, _about("Log-odds for the owner by group of cues, largest first.")
    ] = None
    points: Annotated[list[Point], Meta(min_length=2)]


class JunctionRecord(Struct, omit_defaults=True):
    """A T, an L, or another point where three or more regions meet."""

    kind: Literal["T", "L", "other"]
    point: Point
    front: Annotated[Id | None, _about("The region that it votes for.")] = None


class SourceRecord(Struct, omit_defaults=True):
    """The files that a result was made from."""

    photo: Annotated[str | None, _about("Relative to this file.")] = None
    mask: Annotated[str | None, _about("Relative to this file.")] = None
    annotator: Annotated[int, Meta(ge=1)] | None = None
    image_id: Annotated[Any, _about("The image's id in a COCO file.")] = None
    stamp: Annotated[str | None, _about("Changes when the photo, mask or model does.")] = None
    file_digest: Annotated[str | None, _about("Identifies the bytes of the mask's file.")] = None


class ReadingRecord(Struct, kw_only=True, omit_defaults=True):
    """What the mask was taken for, and the options that it was read with."""

    kind: str
    objects: Annotated[int, Meta(ge=0)]
    repaired: Annotated[dict[str, int], _about("How many there were of each fault.")] = {}
    left_out: dict[str, int] = {}
    background: Annotated[tuple[Id, ...], _about("The regions that are no object.")] = ()
    stuff: Annotated[tuple[Id, ...], _about("Those whose category is stuff.")] = ()
    orientation: Annotated[int, _about("The EXIF orientation that the mask was turned by.")] = 1
    mask_kind: MaskKind | None = None
    repair: bool = True
    min_score: Share
    parts: bool = False
    first_rules: Annotated[bool, _about("Its regions are those that 0.1.0 made.")] = False


class OwnershipRecord(Struct, kw_only=True, omit_defaults=True):
    """A bownership ownership file."""

    version: Literal[1]
    size: Annotated[tuple[Side, Side] | None, _about("The photo's width and height.")] = None
    model: Annotated[str | None, _about("The kind of model that made the predictions.")] = None
    model_digest: Annotated[str | None, _about("Identifies that model's weights.")] = None
    mask_digest: Annotated[str | None, _about("Identifies the mask, as it was read.")] = None
    scene: Literal["indoor", "outdoor"] | None = None
    labelled_by: Annotated[str | None, _about("Who gave the labels.")] = None
    source: SourceRecord | None = None
    reading: ReadingRecord | None = None
    names: Annotated[dict[int, str] | None, _about("The name of each region, by its id.")] = None
    borders: list[BorderRecord]
    unmatched: Annotated[
        list[BorderRecord] | None, _about("Labels that fit no border of the mask.")
    ] = None
    junctions: list[JunctionRecord] | None = None
    written_by: Annotated[str | None, _about("Shows whether the file has been edited.")] = None


def json_schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | msgspec.json.schema(OwnershipRecord)
