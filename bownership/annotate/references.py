"""How a request names a place, a border or a region of the image that the page shows."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.core.records import FURTHEST
from bownership.errors import InputError

_Coordinate = Annotated[float, Meta(ge=-FURTHEST, le=FURTHEST)]
Point = tuple[_Coordinate, _Coordinate]  # in the photo's pixels
Stroke = Annotated[list[Point], Meta(min_length=1, max_length=50_000)]
Length = Annotated[float, Meta(gt=0, le=FURTHEST)]


def checked(number: int, count: int) -> int:
    if not 0 <= number < count:
        raise InputError(f"This image has no border or region number {number}.")
    return number


def in_mask(points: Sequence[Point], image: SegmentedImage) -> Array:
    return np.asarray(np.array(points) * image.mask_scale)


def region_id(number: int, image: SegmentedImage) -> int:
    ids = image.borders.regions.ids
    return int(ids[checked(number, len(ids))])
