"""Gathers the cues of one image, and the links between the items that they describe."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.features import FeatureSet
from bownership.cues.context import Context
from bownership.cues.groups import CUE_GROUPS
from bownership.cues.patches import Patches
from bownership.geometry.borders import Borders


@dataclass(frozen=True)
class Cues:
    tables: dict[tuple[str, str], Array]  # (level, group) to (cues, items)
    station_side: Array  # (N,)
    station_before: Array  # (N,) along the region's outline; the station itself at the frame
    side_region: Array  # (2B,)
    side_length: Array  # (2B,) in units
    side_pair: Array  # (2B,) shared by the sides that have the same region and opposite region
    next_arm: Array  # (2B,)
    patches: dict[str, Patches]  # by backbone


def measure_cues(
    groups: Iterable[str],
    borders: Borders,
    photo: Image.Image | None,
    features: FeatureSet | None = None,
) -> Cues:
    """Measure a mask that has at least one border. A group whose input is missing is left out."""
    image = Context(borders, photo, features or {})
    tables = {}
    for name in groups:
        group = CUE_GROUPS[name]
        if (photo or not group.needs_photo) and group.features in (None, *image.features):
            for level, table in zip(group.counts, group.measure(image), strict=True):
                tables[level, name] = table.astype(np.float32, copy=False)
    return Cues(
        tables=tables,
        station_side=image.stations.side,
        station_before=image.stations.before,
        side_region=borders.side_region,
        side_length=np.repeat(borders.lengths / image.stations.unit, 2),
        side_pair=(2 * borders.pair[:, None] + [0, 1]).ravel(),
        next_arm=borders.next_arm,
        patches=image.patches,
    )
