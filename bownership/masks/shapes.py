"""Fills polygons and decodes COCO's run lengths, with pycocotools."""

import re
import warnings
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.geometry.cover import Cutout, trimmed
from bownership.geometry.sizes import Size
from bownership.masks.format import checked_size

_SNAP_PIXELS = 1.5
# Each count is up to seven characters, and only its last is below "P". pycocotools reads past the
# end of a string that breaks this.
_COMPRESSED_COUNTS = re.compile(rb"(?:[P-o]{0,6}[0-O])+")


def polygon(points: Any, size: Size) -> list[Cutout]:
    """The pixels whose centres lie in a polygon of x, y pairs. It is empty below three points."""
    from pycocotools import mask as coco

    corners = np.array(points, float).reshape(-1, 2)
    if len(corners) < 3:
        return []
    if not np.isfinite(corners).all():
        raise InputError("has a polygon with a coordinate that is not a number")
    if not (np.abs(corners) <= 4 * max(size)).all():
        raise InputError(f"has a polygon far outside the {size[0]} x {size[1]} image")
    # An object that the frame cuts off is drawn to about the frame. A sliver would hide the cut.
    snap = min(_SNAP_PIXELS, min(size) / 100)
    corners = np.where(np.abs(corners) <= snap, 0, corners)
    corners = np.where(np.abs(corners - size) <= snap, size, corners)
    low = np.clip(np.floor(corners.min(axis=0)), 0, size).astype(int)
    width, height = np.clip(np.ceil(corners.max(axis=0)), 0, size).astype(int) - low
    if not width or not height:
        return []
    encoded = coco.frPyObjects([(corners - low).ravel().tolist()], int(height), int(width))
    return [Cutout(_decode(encoded[0]), int(low[0]), int(low[1]))]


def polygon_of_shares(points: Any, size: Size) -> list[Cutout]:
    """The points run from 0 to 1 across the image."""
    return polygon(np.reshape(points, (-1, 2)) * size, size)


def ellipse_points(centre: complex, across: float, down: float, degrees: float = 0) -> Array:
    turn = np.linspace(0, 2 * np.pi, 180, endpoint=False)
    outline = (across * np.cos(turn) + 1j * down * np.sin(turn)) * np.exp(1j * np.radians(degrees))
    return np.column_stack([(centre + outline).real, (centre + outline).imag])


def expand_runs(counts: Any, pixels: int) -> Array:
    """Flat booleans from the lengths of runs that are off and on by turns."""
    lengths = np.array(counts, np.int64)
    if ((lengths < 0) | (lengths > pixels)).any() or lengths.sum() != pixels:
        raise InputError(f"has run lengths that add up to {lengths.sum()}, not to {pixels} pixels")
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)


def run_length_mask(encoded: dict[str, Any]) -> Array:
    """(H, W) booleans from either kind of COCO RLE."""
    from pycocotools import mask as coco

    width, height = checked_size(encoded["size"][1], encoded["size"][0])
    counts = encoded["counts"]
    if isinstance(counts, list):
        return expand_runs(counts, width * height).reshape(width, height).T
    counts = counts.encode() if isinstance(counts, str) else counts
    if not _COMPRESSED_COUNTS.fullmatch(counts):
        raise InputError("has damaged run lengths")
    checked: Any = {"size": [height, width], "counts": counts}
    inside = _decode(checked)
    if np.count_nonzero(inside) != coco.area(checked):
        raise InputError("has run lengths that do not fill the image")
    return inside


def cropped(inside: Array, size: Size) -> list[Cutout]:
    """A mask of the whole image, cut down to its object."""
    if inside.shape != size[::-1]:
        found = " x ".join(map(str, inside.shape[::-1]))
        raise InputError(f"has a mask of {found} in an image of {size[0]} x {size[1]}")
    return [trimmed(Cutout(inside))]


def _decode(encoded: Any) -> Array:
    from pycocotools import mask as coco

    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # its own NumPy use
        return np.asarray(coco.decode(encoded) != 0)
