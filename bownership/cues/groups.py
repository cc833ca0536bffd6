"""The groups of cues, by the names that model files list.

Users' models are trained on a group's exact values, so a released group never changes. A better one
is a new group with a new name.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bownership.arrays import Array
from bownership.cues import appearance, shape
from bownership.cues.context import Context
from bownership.cues.patches import likeness

_DINO = "dinov2-small"


@dataclass(frozen=True)
class CueGroup:
    # How many cues it has at each level: "even" and "odd" for stations, "end" for both ends of each
    # side, "side" and "region".
    counts: dict[str, int]
    measure: Callable[[Context], Sequence[Array]]  # a (cues, items) table for each of those levels
    needs_photo: bool = False
    backbone: str | None = None


def _colour(image: Context) -> tuple[Array, Array]:
    regions = image.region_appearance
    means = regions[appearance.MEAN_COLOUR, image.borders.side_region[image.stations.side]]
    return appearance.colour(image.picture, image.stations, means), regions[appearance.COLOUR]


def _texture(image: Context) -> tuple[Array, Array, Array]:
    even, odd = appearance.texture(image.picture, image.stations)
    return even, odd, image.region_appearance[appearance.TEXTURE]


def _likeness(image: Context) -> list[Array]:
    width = image.features[_DINO].width
    return [likeness(image.patches_of(_DINO), width, image.borders, image.stations)]


CUE_GROUPS = {
    "curvature": CueGroup(
        {"even": 15, "odd": 15}, lambda i: shape.curvature(i.borders, i.outlines, i.stations)
    ),
    "surroundings": CueGroup(
        {"even": 28, "odd": 12}, lambda i: shape.surroundings(i.borders, i.stations)
    ),
    "position": CueGroup({"even": 6, "odd": 4}, lambda i: shape.position(i.borders, i.stations)),
    "junctions": CueGroup({"end": 27}, lambda i: [shape.junctions(i.borders)]),
    "region shape": CueGroup(
        {"side": 5, "region": 20},
        lambda i: (shape.side_shapes(i.borders), shape.region_shapes(i.borders)),
    ),
    "edge profile": CueGroup(
        {"even": 26}, lambda i: [appearance.edge_profile(i.picture, i.stations)], needs_photo=True
    ),
    "colour": CueGroup({"even": 24, "region": 6}, _colour, needs_photo=True),
    "texture": CueGroup({"even": 15, "odd": 3, "region": 5}, _texture, needs_photo=True),
    "backbone": CueGroup({"even": 12}, _likeness, backbone=_DINO),
}


def photo_groups(groups: Iterable[str]) -> set[str]:
    return {name for name in groups if CUE_GROUPS[name].needs_photo}


def backbones_for(groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (CUE_GROUPS[name].backbone for name in groups))))
