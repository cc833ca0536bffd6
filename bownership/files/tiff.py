"""TIFF files as arrays. Pillow has no mode for many of them, such as int64 or 16-bit colour."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.files.orientation import upright
from bownership.limits import MAX_PIXELS, check_limit

TIFF_ENDINGS = (".tif", ".tiff")
_MOST_VALUES = 4 * MAX_PIXELS


def is_plain_tiff(path: Path) -> bool:
    """Whether it is one picture of 8 bits or fewer. Those may have a palette, or be CMYK."""
    with _pages(path) as pages:
        first = pages[0]
        is_plain = first.dtype in (np.uint8, bool) and first.samplesperpixel <= 4
        return len(pages) == 1 and bool(is_plain)


def page_count(path: Path) -> int:
    with _pages(path) as pages:
        return len(pages)


def read_page(path: Path, number: int = 0) -> tuple[Array, int]:
    """(H, W[, C]) and upright, with the orientation that it had."""
    with _pages(path) as pages:
        page = pages[number]
        check_limit(page.imagewidth * page.imagelength, MAX_PIXELS, "pixels")
        check_limit(page.size, _MOST_VALUES, "values")
        values, orientation = page.asarray(maxworkers=1), int(page.tags.valueof("Orientation", 1))
    if page.axes.startswith("S"):
        values = np.moveaxis(values, 0, -1)
    return upright(values, orientation), orientation


@contextmanager
def _pages(path: Path) -> Iterator[list[Any]]:
    """Without thumbnails, or the coarser levels of a pyramid."""
    import tifffile  # slow to import, and most files are not TIFF

    logging.getLogger("tifffile").disabled = True  # it logs the damage that we report
    try:
        with tifffile.TiffFile(path) as file:
            yield [page for page in file.pages if not page.is_reduced]
    except tifffile.TiffFileError as error:  # in older versions, it is no ValueError
        raise ValueError(error) from error
