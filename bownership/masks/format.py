"""What every format of mask offers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.reading import read_json
from bownership.geometry.overlaps import Cutout
from bownership.geometry.sizes import Size
from bownership.limits import MAX_PIXELS, check_limit
from bownership.masks.region_map import RegionMap


@dataclass(frozen=True)
class Objects:
    """Shapes that may overlap. They are decoded one at a time, so they never fill memory."""

    cutouts: Iterable[list[Cutout]]  # of each object
    size: Size
    names: Mapping[int, object]


# What a reader gives. A picture or an array is still to be taken as ids, colours or a stack.
Decoded = RegionMap | Objects | Image.Image | Array


@dataclass(frozen=True)
class Entry:
    """One image's part of a file. It is small enough to send to a worker."""

    read: Callable[[], Decoded]
    photo_name: str = ""  # in a file that describes many images
    other_files: tuple[Path, ...] = ()  # that `read` also reads
    image_id: int | None = None


@dataclass(frozen=True)
class MaskFile:
    """A file or folder that is being opened, and what the user has said about it."""

    path: Path
    annotator: int = 1
    photo_size: Size | None = None

    @cached_property
    def json(self) -> Any:
        return read_json(self.path)


FOLDER = "/"  # in place of an ending


@dataclass(frozen=True)
class MaskFormat:
    name: str
    endings: tuple[str, ...]
    open: Callable[[MaskFile], Entry | list[Entry]]  # a list, if it can describe many images
    recognises: Callable[[MaskFile], bool] = lambda file: True  # among those with its ending
    # Beside its photo, a file with one of these endings is a mask if its start matches the pattern.
    beside_photo: Mapping[str, bytes] = field(default_factory=dict)


def checked_size(width: float | str, height: float | str) -> Size:
    size = int(float(width)), int(float(height))
    if min(size) < 1:
        raise InputError(f"gives the image size as {size[0]} x {size[1]}")
    check_limit(size[0] * size[1], MAX_PIXELS, "pixels")
    return size
