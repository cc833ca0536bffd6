"""Closes thin unlabelled strips, so that the regions on both sides share a border again."""

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.geometry.growth import grow, neighbours, wide_part
from bownership.geometry.sizes import AREA_IN_UNITS, size_with_area, unit_of
from bownership.limits import MAX_BORDER_PIXELS, check_limit

GAP_UNITS = 7  # an unlabelled strip narrower than this is a gap
BAND_UNITS = 14  # the same for a void band, which was drawn on purpose
_NARROWEST_PIXELS = 5
# The share of all borders that an id needs to be nothing but gaps: in one place, and spread out.
_BAND_SHARE, _GAPS_SHARE = 0.8, 0.33
_MARGIN_UNITS, _MARGIN_SHARE = 3.5, 0.25  # of a side of the frame
_SEEN_UNITS = 2.5  # a narrower strip may be only the shadow where two things meet
_INSIDE_UNITS = 2
_UNLIKE = 25  # levels of colour
_PLAIN_SHARE = 0.8


def close_gaps(
    mask: Array, void: int, units: float = GAP_UNITS, photo: Image.Image | None = None
) -> tuple[Array, int]:
    """Share out each strip of `void` that is narrower than `units` and parts different regions.

    A strip stays where the photo plainly shows something else in it. Also says how many it closed.
    """
    size = max(_NARROWEST_PIXELS, round(units * unit_of(mask)))
    size = min(size, min(mask.shape) // 6)  # in a tiny mask, a few pixels are a wide area
    is_void = mask == void
    if size < 2 or not is_void.any():
        return mask, 0
    thin = is_void & ~wide_part(is_void, size)
    check_limit(_changes(thin), MAX_BORDER_PIXELS, "border pixels")
    pixels = np.flatnonzero(thin)
    filled = np.array(mask, order="C")
    grow(filled, void, pixels, rounds=2 * size)
    around = neighbours(pixels, mask.shape)
    here, beside = filled.flat[pixels], filled.reshape(-1)[around]
    across_seam = (beside != here) & (beside != void)
    on_seam = across_seam.any(axis=0)
    if not on_seam.any():
        return mask, 0

    from scipy import ndimage  # slow to import, and tidy masks never get here

    strip = ndimage.label(thin)[0].reshape(-1)[pixels]
    seam = np.bincount(strip, on_seam)
    opens_out = np.bincount(strip, (beside == void).any(axis=0)) > 0
    rim = np.bincount(strip, (mask.reshape(-1)[around] != void).any(axis=0))
    # A short strip that opens into a wide area is only the pointed corner of that area. One with
    # little seam for its length has the same region on both sides, as a slit or a pole has.
    is_gap = seam > np.maximum(3 * size * opens_out, rim / 4)
    if photo and is_gap.any():
        asked = np.flatnonzero(on_seam & is_gap[strip])[:: max(1, int(unit_of(mask)))]
        is_vertical = ~across_seam[:2, asked].any(axis=0)
        plain = _shows_between(is_void, pixels[asked], is_vertical, size, photo)
        counts = (np.bincount(strip[asked], each, len(seam)) for each in (plain, None))
        is_gap &= next(counts) <= _PLAIN_SHARE * next(counts)
    filled.flat[pixels[~is_gap[strip]]] = void
    return (filled, int(is_gap.sum())) if is_gap.any() else (mask, 0)


def is_thin_region(mask: Array, void: int, closed: Array, strips: int) -> bool:
    """For an id that closing its strips has erased. Gaps run along many of the borders."""
    is_spread = strips > 1 or len(np.unique(closed[mask == void])) > 3
    return not _makes_up(mask, void, _GAPS_SHARE if is_spread else _BAND_SHARE)


def is_band(mask: Array, band: int) -> bool:
    """A band keeps the other regions apart. A thin object with the same id does not."""
    limits = np.iinfo(mask.dtype)
    return limits.min <= band <= limits.max and _makes_up(mask, band, _BAND_SHARE)


def close_margins(mask: Array, void: int) -> tuple[Array, int]:
    """Run the regions out to each side of the frame that they stop just short of. Counts those."""
    deepest = min(max(2, round(_MARGIN_UNITS * unit_of(mask))), min(mask.shape) // 12)
    closed, sides = mask, 0
    for turns in range(4 * bool(deepest)):
        rim = np.rot90(closed, turns)[: deepest + 1]
        depth = (rim != void).argmax(axis=0)
        if np.mean(depth > 0) >= _MARGIN_SHARE:
            inner, sides = rim[depth, np.arange(len(depth))], sides + 1
            closed = mask.copy() if closed is mask else closed
            outside = np.arange(deepest)[:, None] < depth
            np.copyto(np.rot90(closed, turns)[:deepest], inner, where=outside)
    # Along a single side, all of an id is more likely a region that the frame cuts off.
    return (mask, 0) if sides == 1 and not (closed == void).any() else (closed, sides)


def _shows_between(
    is_void: Array, pixels: Array, is_vertical: Array, size: int, photo: Image.Image
) -> Array:
    """Whether the photo at each pixel of a seam is unlike both regions, and any blend of them."""
    unit, last = unit_of(is_void), np.array(is_void.shape)[:, None] - 1
    middle, step = (
        np.array(np.divmod(pixels, is_void.shape[1])),
        np.array([is_vertical, ~is_vertical]),
    )
    small = size_with_area(photo.size, min(photo.width * photo.height, 2 * AREA_IN_UNITS))
    colours = np.asarray(photo.resize(small, Image.Resampling.BOX, reducing_gap=1))

    def colour(steps: Array) -> Array:
        y, x = np.clip(middle + steps * step, 0, last) * small[1] / len(is_void)
        return np.asarray(colours[y.astype(int), np.minimum(x.astype(int), small[0] - 1)], float)

    def steps_out(direction: int) -> Array:
        path = middle + direction * np.arange(2 * size)[:, None, None] * step
        y, x = np.clip(path, 0, last).swapaxes(0, 1)
        return np.asarray(direction * is_void[y, x].argmin(axis=0))

    back, forth = steps_out(-1), steps_out(1)
    one = colour(back - _INSIDE_UNITS * unit)
    span = colour(forth + _INSIDE_UNITS * unit) - one
    is_plain = forth - back - 1 >= max(3, _SEEN_UNITS * unit)
    for share in (0.35, 0.65):
        own = colour(back + share * (forth - back)) - one
        along = np.clip(np.vecdot(own, span) / (np.vecdot(span, span) + 1), 0, 1)
        off_blend = np.linalg.norm(own - along[:, None] * span, axis=1)
        is_plain &= off_blend > _UNLIKE
    return np.asarray(is_plain)


def _makes_up(mask: Array, region: int, share: float) -> bool:
    inside = mask == region
    return bool(inside.any()) and _changes(inside) >= share * _changes(mask)


def _changes(values: Array) -> int:
    across = np.count_nonzero(values[:, 1:] != values[:, :-1])
    return int(across + np.count_nonzero(values[1:] != values[:-1]))
