"""What every format of mask offers."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import Image

from bownership.arrays import Array
from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions
from bownership.errors import InputError
from bownership.files.reading import read_json
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.limits import MAX_PIXELS, check_limit
from bownership.masks.region_map import RegionMap

Draw = Callable[[Size], list[Cutout]]
_START_BYTES = 8192


@dataclass(frozen=True, slots=True)
class Shape:
    """An object, or a part of one. It is drawn only when needed, so shapes never fill memory."""

    id: int | None  # None makes a hole in the shapes beneath it
    draw: Draw
    name: object = None
    z: float = 0  # the higher is in front
    score: float | None = None
    is_stuff: bool = False


@dataclass(frozen=True)
class Objects:
    """Shapes that may overlap."""

    kind: str
    shapes: Sequence[Shape]
    size: Size | None  # None takes the photo's
    left_out: Sequence[str] = ()  # what each other shape was, in the plural, such as "boxes"
    repaired: Sequence[str] = ()
    has_pixels: bool = False  # and not only outlines, so that its size is beyond doubt
    is_painted: bool = False  # its tool paints each shape over the earlier ones
    has_parts: bool = False  # a shape inside another is a part of it


# What a reader gives. A picture or an array is still to be taken as ids, colours or a stack.
type Decoded = RegionMap | Objects | Image.Image | Array


@dataclass(frozen=True, slots=True)
class Entry:
    """One image's part of a file. It is small enough to send to a worker."""

    read: Callable[[], Decoded]
    photo_name: str = ""  # in a file that describes many images; without one, the id stands in
    other_files: tuple[Path, ...] = ()  # that `read` also reads
    image_id: int | str | None = None
    records: Any = None  # its part of the parsed file, for an export that adds to it


@dataclass(frozen=True)
class MaskFile:
    """A file or folder that is being opened, and what the user has said about it."""

    path: Path
    options: MaskOptions = DEFAULT_OPTIONS

    @cached_property
    def json(self) -> Any:
        return read_json(self.path)

    @cached_property
    def first_record(self) -> dict[str, Any]:
        """The JSON's object, or the first of a list of them."""
        first = self.json[0] if isinstance(self.json, list) and self.json else self.json
        return first if isinstance(first, dict) else {}


FOLDER = "/"  # in place of an ending


@dataclass(frozen=True)
class MaskFormat:
    name: str
    endings: tuple[str, ...]
    open: Callable[[MaskFile], Entry | list[Entry]]  # a list, if it can describe many images
    recognises: Callable[[MaskFile], bool] = lambda file: True  # among those with its ending
    # Where other things lie too, a file with one of these endings is a mask only if its start
    # matches the pattern.
    signs: Mapping[str, bytes] = field(default_factory=dict)
    # Other files that say how to read a file of this format.
    companions: Callable[[Path], tuple[Path, ...]] = lambda path: ()


def starts_like(path: Path, pattern: bytes) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return bool(re.search(pattern, file.read(_START_BYTES)))
    return True  # reading it will say what is wrong


def stated_size(width: Any, height: Any) -> Size | None:
    """Converters that never open the photo leave its size out, or write 0."""
    is_given = all(float(side or 0) > 0 for side in (width, height))
    return checked_size(width, height) if is_given else None


def chosen_annotator(labellings: Sequence[Any], annotator: int) -> Any:
    if not 1 <= annotator <= len(labellings):
        raise InputError(f"has {len(labellings)} annotators, so there is no number {annotator}")
    return labellings[annotator - 1]


def checked_size(width: float | str, height: float | str) -> Size:
    size = int(float(width)), int(float(height))
    if min(size) < 1:
        raise InputError(f"gives the image size as {size[0]} x {size[1]}")
    check_limit(size[0] * size[1], MAX_PIXELS, "pixels")
    return size
