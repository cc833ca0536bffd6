"""Turns whatever a reader decoded, or a caller passed, into one id for each pixel of the photo."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.reading import EDITED, MaskOptions, Notes
from bownership.errors import InputError
from bownership.files.images import Photo, as_array
from bownership.files.orientation import SIDEWAYS
from bownership.geometry.cover import Cutout, find_cover
from bownership.geometry.sizes import Size
from bownership.masks import label_image, sam, stacks
from bownership.masks.alignment import aligned
from bownership.masks.edited import edited_map, edits_in
from bownership.masks.format import Decoded, Objects
from bownership.masks.objects import confident, flatten
from bownership.masks.region_map import RegionMap

type MaskValue = Image.Image | Array | Sequence[Any]
# Turns errors in decoding into ours.
Decoding = Callable[[], AbstractContextManager[None]]


def to_region_map(
    decoded: Decoded, decoding: Decoding, photo: Photo | None, options: MaskOptions, notes: Notes
) -> RegionMap:
    size = photo.image.size if photo else None
    found = interpret(decoded, size, options, notes)
    if isinstance(found, Objects):
        return _from_objects(found, decoding, photo, options, notes)
    if photo is None:
        return found
    if found.kind == EDITED:
        photo = replace(photo, orientation=1)
    _, ids, notes.orientation = aligned([found.ids], photo)
    return replace(found, ids=ids)


def interpret(
    decoded: Decoded, photo_size: Size | None, options: MaskOptions, notes: Notes
) -> RegionMap | Objects:
    """Take a picture or an array as ids, colours, a matte or a stack."""
    if isinstance(decoded, Image.Image):
        if edits := edits_in(decoded):
            return edited_map(decoded, edits, notes)
        return label_image.from_image(decoded, photo_size, options, notes)
    if isinstance(decoded, np.ndarray):
        return label_image.from_array(decoded, photo_size, options, notes)
    return decoded


def decode_value(value: MaskValue) -> Decoded:
    """A mask that is already in memory."""
    if isinstance(value, Image.Image):
        return value
    if isinstance(value, list | tuple) and (not value or isinstance(value[0], dict)):
        return sam.from_records(value)
    if isinstance(value, list | tuple) and getattr(value[0], "ndim", 0) >= 2:
        return stacks.from_stack(value)
    return as_array(value)


@contextmanager
def decoding_value() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"the mask is neither an array nor SAM's records ({error!r})") from error


def _from_objects(
    objects: Objects, decoding: Decoding, photo: Photo | None, options: MaskOptions, notes: Notes
) -> RegionMap:
    shapes = confident(objects, options, notes)

    def drawn(size: Size) -> Iterator[list[Cutout]]:
        """An error in the loop that takes these is not raised in here, so no file is blamed."""
        with decoding():
            yield from (shape.draw(size) for shape in shapes)

    sizes = _canvases(objects, photo)
    covers = [find_cover(drawn(size), size[::-1]) for size in sizes]
    cover = covers[0]
    if photo:
        best, cells, notes.orientation = aligned([each.cells for each in covers], photo)
        cover = replace(covers[best], cells=cells)
    return flatten(objects, shapes, cover, photo.image if photo else None, options, notes)


def _canvases(objects: Objects, photo: Photo | None) -> list[Size]:
    """A tool may state the size that a sideways photo is stored in, and yet draw on it upright."""
    if photo is None:
        if objects.size is None:
            raise InputError(f"{objects.kind} that give no image size need their photo")
        return [objects.size]
    seen = photo.image.size
    is_sideways = photo.orientation in SIDEWAYS and seen != seen[::-1]
    if is_sideways and objects.size in (None, seen[::-1]) and not objects.has_pixels:
        return [seen, seen[::-1]]
    return [objects.size or seen]
