"""The groups of cues, by the names that model files list.

Users' models are trained on a group's exact values, so a released group never changes. A better one
is a new group with a new name.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bownership.arrays import Array
from bownership.cues import appearance, edges, links, shape
from bownership.cues.context import Context
from bownership.cues.patches import likeness

_DINO = "dinov2-small"
EDGE_MAPS = "deep edges"  # among a photo's features


@dataclass(frozen=True)
class CueGroup:
    # How many cues it has at each level: "even" and "odd" for stations, "link" for the step to each
    # station, "end" for both ends of each side, "side" and "region".
    counts: dict[str, int]
    measure: Callable[[Context], Sequence[Array]]  # a (cues, items) table for each of those levels
    needs_photo: bool = False
    features: str | None = None  # a backbone's name, or EDGE_MAPS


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


def _edges(image: Context) -> tuple[Array, Array]:
    maps = image.features[EDGE_MAPS]
    return edges.on_border(maps, image.stations), edges.arriving(maps, image.stations)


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
    "backbone": CueGroup({"even": 12}, _likeness, features=_DINO),
    "bends": CueGroup({"link": 10}, lambda i: [links.bends(i.borders, i.outlines, i.stations)]),
    "arrivals": CueGroup(
        {"link": 9}, lambda i: [links.arrivals(i.picture, i.stations)], needs_photo=True
    ),
    "unlabelled": CueGroup(
        {"even": 2, "region": 2}, lambda i: shape.unlabelled(i.borders, i.stations)
    ),
    "edges": CueGroup({"even": 23, "link": 9}, _edges, features=EDGE_MAPS),
}


def photo_groups(groups: Iterable[str]) -> set[str]:
    return {name for name in groups if CUE_GROUPS[name].needs_photo}


def features_for(groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (CUE_GROUPS[name].features for name in groups))))
