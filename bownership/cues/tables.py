"""Gathers all the cues of one image, and the links between the items that they describe."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import Features
from bownership.cues import appearance, patches, shape
from bownership.cues.picture import measure_picture
from bownership.cues.stations import Stations, place_stations
from bownership.geometry.borders import Borders
from bownership.geometry.outlines import find_outlines, side_before

MASK_GROUPS = ("curvature", "surroundings", "position", "junctions", "region shape")
PHOTO_GROUPS = ("edge profile", "colour", "texture")
BACKBONE_GROUP = "backbone"


@dataclass(frozen=True)
class Cues:
    # (level, group) to (cues, items). The levels are "even" and "odd" for stations, "end" for both
    # ends of each side, "side" and "region".
    tables: dict[tuple[str, str], Array]
    station_side: Array  # (N,)
    station_before: Array  # (N,) along the region's outline; the station itself at the frame
    side_region: Array  # (2B,)
    side_length: Array  # (2B,) in units
    side_pair: Array  # (2B,) shared by the sides that have the same region and opposite region
    next_arm: Array  # (2B,)
    patches: patches.Patches | None


def measure_cues(
    borders: Borders, photo: Image.Image | None, features: Features | None = None
) -> Cues:
    """Measure a mask that has at least one border, with its photo and backbone features if any."""
    outlines = find_outlines(borders)
    stations = place_stations(borders, outlines)
    tables = {
        ("end", "junctions"): shape.junctions(borders),
        ("side", "region shape"): shape.side_shapes(borders),
        ("region", "region shape"): shape.region_shapes(borders),
    }
    at_stations = {
        "curvature": shape.curvature(borders, outlines, stations),
        "surroundings": shape.surroundings(borders, stations),
        "position": shape.position(borders, stations),
    }
    if photo is not None:
        picture = measure_picture(photo)
        regions = appearance.region_appearance(picture, borders, stations)
        region_colour = regions[:3, borders.side_region[stations.side]]
        tables["region", "colour"], tables["region", "texture"] = regions[:6], regions[6:]
        tables["even", "edge profile"] = appearance.edge_profile(picture, stations)
        tables["even", "colour"] = appearance.colour(picture, stations, region_colour)
        at_stations["texture"] = appearance.texture(picture, stations)
    for group, (even, odd) in at_stations.items():
        tables["even", group], tables["odd", group] = even, odd
    sampled = None
    if features is not None:
        sampled = patches.sample_patches(features, borders, stations)
        tables["even", BACKBONE_GROUP] = patches.likeness(sampled, borders, stations)
    return Cues(
        tables={key: table.astype(np.float32, copy=False) for key, table in tables.items()},
        station_side=stations.side,
        station_before=_station_before(borders, stations),
        side_region=borders.side_region,
        side_length=np.repeat(borders.lengths / stations.unit, 2),
        side_pair=(2 * borders.pair[:, None] + [0, 1]).ravel(),
        next_arm=borders.next_arm,
        patches=sampled,
    )


def _station_before(borders: Borders, stations: Stations) -> Array:
    before: Array = np.arange(len(stations.side)) + np.where(stations.side & 1, 2, -2)
    side = side_before(borders)
    # A side's last station is the twin of its twin's first.
    before[stations.first] = np.where(side < 0, stations.first, stations.first[side ^ 1] ^ 1)
    return before
