"""What every mask reader returns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bownership.arrays import Array
from bownership.core.result import UNLABELLED_NAME
from bownership.errors import InputError
from bownership.geometry.overlaps import Cutout, flatten
from bownership.geometry.sizes import Size
from bownership.limits import MAX_PIXELS, check_limit


@dataclass(frozen=True)
class RegionMap:
    """A partition as its file gave it, before any gap is closed."""

    ids: Array  # (H, W) integers
    names: dict[int, str] = field(default_factory=dict)
    unlabelled: int | None = None  # the id of pixels that belong to no object
    bands: tuple[int, ...] = ()  # ids that may be a void band


@dataclass(frozen=True)
class Entry:
    """One image's part of a file that describes many. It is small enough to send to a worker."""

    photo_name: str
    read: Callable[[], RegionMap]
    other_files: tuple[Path, ...] = ()
    image_id: int | None = None


def checked_size(width: float | str, height: float | str) -> Size:
    size = int(float(width)), int(float(height))
    if min(size) < 1:
        raise InputError(f"gives the image size as {size[0]} x {size[1]}")
    check_limit(size[0] * size[1], MAX_PIXELS, "pixels")
    return size


def from_objects(
    objects: Iterable[list[Cutout]], size: Size, names: Mapping[int, object]
) -> RegionMap:
    ids, unlabelled = flatten(objects, (size[1], size[0]))
    return named_map(ids, names, unlabelled)


def named_map(ids: Array, names: Mapping[int, object], unlabelled: int) -> RegionMap:
    texts = {region: str("" if name is None else name).strip() for region, name in names.items()}
    given = {region: text for region, text in texts.items() if text}
    return RegionMap(ids, {**given, unlabelled: UNLABELLED_NAME}, unlabelled)
