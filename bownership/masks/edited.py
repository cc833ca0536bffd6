"""A mask that was edited in `annotate`: a PNG of ids, with a text that has all else about it."""

import json
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from bownership.arrays import Array
from bownership.core.reading import EDITED, Notes
from bownership.errors import InputError
from bownership.files.images import open_image
from bownership.files.reading import naming
from bownership.geometry.regions import Regions
from bownership.masks.png import encode_mask
from bownership.masks.region_map import RegionMap
from bownership.masks.sketch import SKETCH_KEY, sketch

_KEY = "bownership edits"
_MOST_ID = 65535  # that one channel of a PNG holds


class Original(msgspec.Struct, frozen=True):
    """The mask that the edits started from."""

    path: str  # relative to the edited mask
    kind: str
    digest: str  # of its pixels
    file_digest: str | None = None
    image_id: int | str | None = None
    annotator: int = 1


class Edits(msgspec.Struct, frozen=True, omit_defaults=True):
    original: Original
    names: dict[int, str] = {}
    unlabelled: int | None = None
    background: frozenset[int] = frozenset()
    stuff: frozenset[int] = frozenset()
    added: frozenset[int] = frozenset()
    reshaped: frozenset[int] = frozenset()  # of the original's regions, and those that are gone
    renamed: frozenset[int] = frozenset()
    ids: list[int] | None = None  # of each pixel value, where a PNG cannot hold the ids themselves


def encode_edited(regions: Regions, edits: Edits, photo: Image.Image | None) -> bytes:
    fits = regions.ids.min() >= 0 and regions.ids.max() <= _MOST_ID
    pixels = regions.mask if fits else regions.paint(np.arange(len(regions), dtype=np.uint16))
    edits = msgspec.structs.replace(edits, ids=None if fits else regions.ids.tolist())
    notes = PngInfo()
    # Python's encoder can escape a name that is not valid Unicode.
    notes.add_text(_KEY, json.dumps(msgspec.to_builtins(edits, order="deterministic")))
    if photo:
        notes.add_text(SKETCH_KEY, sketch(photo))
    return encode_mask(pixels, notes)


def edits_in(image: Image.Image) -> Edits | None:
    """None for another mask, or for one that another program has saved without its text."""
    if _KEY not in image.info or len(image.getbands()) > 1:
        return None
    try:
        return msgspec.convert(json.loads(image.info[_KEY]), Edits, str_keys=True)
    except ValueError as error:
        raise InputError(f"has a damaged record of its edits ({error})") from error


def read_edits(path: Path) -> Edits | None:
    with naming(path):
        return edits_in(open_image(path)[0])


def edited_map(image: Image.Image, edits: Edits, notes: Notes) -> RegionMap:
    ids: Array = np.asarray(image)
    if edits.ids is not None:
        if ids.max() >= len(edits.ids):
            raise InputError("has a value that its record of edits does not list")
        ids = np.array(edits.ids)[ids]
    notes.voids |= edits.background
    return RegionMap(EDITED, ids, edits.names, edits.unlabelled, stuff=edits.stuff)
