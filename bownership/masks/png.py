"""Masks that bownership writes."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import open_image
from bownership.files.outputs import OutputKind
from bownership.geometry.colours import unpack
from bownership.geometry.regions import find_regions
from bownership.masks.colours import TRANSPARENT
from bownership.masks.sketch import SKETCH_KEY, sketch

_STAMP_KEY = "bownership"


def encode_mask(ids: Array, notes: PngInfo | None = None) -> bytes:
    """A PNG that reads back with the same ids, or numbered from 1 if a PNG cannot hold them."""
    if ids.min() < 0 or ids.max() >= TRANSPARENT:
        ids = np.unique(ids, return_inverse=True)[1] + 1
    if ids.max() > 65535:
        pixels = np.moveaxis(unpack(ids), 0, -1).astype(np.uint8)
    else:
        pixels = ids.astype(np.uint8 if ids.max() < 256 else np.uint16, copy=False)
    packed = io.BytesIO()
    Image.fromarray(pixels).save(packed, "PNG", pnginfo=notes, compress_level=3)
    return packed.getvalue()


def encode_segmentation(ids: Array, photo: Image.Image, stamp: str) -> bytes:
    """A mask that records its photo, and a `stamp` of all that it was made from."""
    notes = PngInfo()
    notes.add_text(_STAMP_KEY, f"{stamp} {find_regions(ids).digest()}")
    notes.add_text(SKETCH_KEY, sketch(photo))
    return encode_mask(ids, notes)


def segmentation_stamp(path: Path) -> str | None:
    """None unless `path` is a mask from `encode_segmentation` whose pixels nobody has changed."""
    try:
        image = open_image(path)[0]
        stamp, _, digest = str(image.info.get(_STAMP_KEY, "")).partition(" ")
        is_ours = digest and len(image.getbands()) == 1
        return stamp if is_ours and digest == find_regions(np.asarray(image)).digest() else None
    except InputError:
        return None


def _is_segmentation(path: Path) -> bool:
    return segmentation_stamp(path) is not None


# Its digest is of the pixels, so it needs no seal.
SEGMENTATION = OutputKind(
    "mask", (".png",), needs_ending=True, sealed=False, recognises=_is_segmentation
)
