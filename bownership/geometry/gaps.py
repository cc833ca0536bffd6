"""Closes thin unlabelled strips, so that the regions on both sides share a border again."""

import numpy as np

from bownership.arrays import Array
from bownership.geometry.growth import grow, neighbours, wide_part
from bownership.geometry.sizes import AREA_IN_UNITS
from bownership.limits import MAX_BORDER_PIXELS, check_limit

GAP_UNITS = 7  # an unlabelled strip narrower than this is a gap
BAND_UNITS = 14  # the same for a void band, which was drawn on purpose
_NARROWEST_PIXELS = 5
_BAND_SHARE = 0.8


def repair(mask: Array, unlabelled: int | None, bands: tuple[int, ...] = ()) -> Array:
    """Close the gaps in a mask. `bands` are the ids that may be a void band, as 255 is in VOC."""
    for band in bands:
        if _is_band(mask, band):
            mask = close_gaps(mask, band, BAND_UNITS)
    return mask if unlabelled is None else close_gaps(mask, unlabelled, GAP_UNITS)


def close_gaps(mask: Array, void: int, units: float) -> Array:
    """Share out each strip of `void` that is narrower than `units` and parts different regions."""
    size = max(_NARROWEST_PIXELS, round(units * np.sqrt(mask.size / AREA_IN_UNITS)))
    size = min(size, min(mask.shape) // 6)  # in a tiny mask, a few pixels are a wide area
    is_void = mask == void
    if size < 2 or not is_void.any():
        return mask
    thin = is_void & ~wide_part(is_void, size)
    check_limit(_changes(thin), MAX_BORDER_PIXELS, "border pixels")
    pixels = np.flatnonzero(thin)
    filled = np.array(mask, order="C")
    grow(filled, void, pixels, rounds=2 * size)
    around = neighbours(pixels, mask.shape)
    here, beside = filled.flat[pixels], filled.reshape(-1)[around]
    on_seam = ((beside != here) & (beside != void)).any(axis=0)
    if not on_seam.any():
        return mask

    from scipy import ndimage  # slow to import, and tidy masks never get here

    strip = ndimage.label(thin)[0].reshape(-1)[pixels]
    seam = np.bincount(strip, on_seam)
    opens_out = np.bincount(strip, (beside == void).any(axis=0)) > 0
    rim = np.bincount(strip, (mask.reshape(-1)[around] != void).any(axis=0))
    # A short strip that opens into a wide area is only the pointed corner of that area. One with
    # little seam for its length has the same region on both sides, as a slit or a pole has.
    is_gap = seam > np.maximum(3 * size * opens_out, rim / 4)
    filled.flat[pixels[~is_gap[strip]]] = void
    return filled


def _is_band(mask: Array, band: int) -> bool:
    """A band keeps the other regions apart. A thin object with the same id does not."""
    limits = np.iinfo(mask.dtype)
    if not limits.min <= band <= limits.max:
        return False
    inside = mask == band
    if not inside.any():
        return False
    along_band = _changes(inside)
    return along_band >= _BAND_SHARE * _changes(mask)


def _changes(values: Array) -> int:
    across = np.count_nonzero(values[:, 1:] != values[:, :-1])
    return int(across + np.count_nonzero(values[1:] != values[:-1]))
