"""Turns whatever a reader decoded, or a caller passed, into one id for each pixel."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.geometry.overlaps import Cutout, flatten
from bownership.masks import label_image, sam
from bownership.masks.format import Decoded, Objects
from bownership.masks.region_map import RegionMap, named_map
from bownership.masks.sketch import SKETCH_KEY

MaskValue = Image.Image | Array | Sequence[Any]
# Turns errors in decoding into ours.
Decoding = Callable[[], AbstractContextManager[None]]


def to_region_map(decoded: Decoded, decoding: Decoding) -> RegionMap:
    made_for = None
    if isinstance(decoded, Image.Image):
        made_for = decoded.info.get(SKETCH_KEY)
        decoded = label_image.from_image(decoded)
    elif isinstance(decoded, np.ndarray):
        decoded = label_image.from_array(decoded)
    if isinstance(decoded, RegionMap):
        return replace(decoded, made_for=made_for)
    ids, unlabelled = flatten(_decoded_singly(decoded, decoding), decoded.size[::-1])
    return named_map(ids, decoded.names, unlabelled)


def from_value(value: MaskValue) -> RegionMap:
    """A mask that is already in memory."""
    decoded: Decoded
    with _decoding_value():
        if isinstance(value, list | tuple) and (not value or isinstance(value[0], dict)):
            decoded = sam.from_stack(value)
        else:
            decoded = value if isinstance(value, Image.Image) else np.asarray(value)
    return to_region_map(decoded, _decoding_value)


def _decoded_singly(objects: Objects, decoding: Decoding) -> Iterator[list[Cutout]]:
    """An error in the loop that takes these is not raised in here, so the file is not blamed."""
    with decoding():
        yield from objects.cutouts


@contextmanager
def _decoding_value() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"the mask is neither an array nor SAM's records ({error!r})") from error
