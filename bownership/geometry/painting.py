"""Edits to an (H, W) mask. Each gives a new array, and points are x and y in its pixels."""

import math

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from bownership.arrays import Array
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import unit_of

_SLIVER_UNITS = 2.0  # half the width of what painting leaves behind, and is no part of anything
_SCRAP_RADII = 25  # the area of a piece that painting cuts off, in squares of that half width
_ROOM = 12  # half widths, that are looked at round what is painted
_SPECK_AREA = 12  # square units
_EIGHT = np.ones((3, 3), bool)

_Window = tuple[slice, slice]


def lasso(points: Array, shape: tuple[int, ...]) -> Cutout:
    window = _around(points, 1, shape)
    canvas, pen, corners = _canvas(window, points)
    pen.polygon(corners * (1 if len(corners) > 2 else 3), 1)
    # Where the line runs back along itself, it would leave a string of single pixels.
    inside = ndimage.binary_opening(np.array(canvas, bool), np.ones((2, 2)))
    return Cutout(inside, window[1].start, window[0].start)


def brush(points: Array, radius: float, shape: tuple[int, ...]) -> Cutout:
    window = _around(points, radius + 1, shape)
    canvas, pen, corners = _canvas(window, points)
    pen.line([*corners, corners[-1]], 1, max(1, round(2 * radius)))
    for corner in corners:
        pen.circle(corner, max(0, radius - 0.5), 1)
    return Cutout(np.array(canvas, bool), window[1].start, window[0].start)


def painted(mask: Array, area: Cutout, region: int, tidy: bool = False) -> Array:
    """With `area` in `region`. If `tidy`, so are the slivers that this would leave beside it."""
    radius = _SLIVER_UNITS * unit_of(mask)
    window, inside = _placed(area, math.ceil(_ROOM * radius), mask.shape)
    result = _with_room_for(mask, region)
    if tidy and inside.any():
        inside |= _slivers(mask[window], inside, radius)
    result[window][inside] = region
    return result


def erased(mask: Array, area: Cutout, region: int) -> Array:
    """What `region` has of the area goes to the nearest other region."""
    window, inside = _placed(area, max(area.inside.shape), mask.shape)
    result, own = mask.copy(), mask[window] == region
    if not own.all():
        result[window] = np.where(inside & own, _nearest(mask[window], ~own), mask[window])
    return result


def merged(mask: Array, regions: list[int], into: int) -> Array:
    result = mask.copy()
    result[np.isin(mask, regions)] = into
    return result


def cut_off(mask: Array, points: Array, reach: float) -> tuple[int, Array] | None:
    """The region that a stroke cuts, and the (H, W) pixels of its smaller side.

    The stroke may stop short of the outline by `reach`. Of the regions that it cuts through, the
    one that has most of it counts. A single point takes the whole piece under it.
    """
    if len(points) == 1:
        return _piece_at(mask, points[0])
    under = mask[_line(points, mask.shape)]
    line = _line(_extended(points, reach), mask.shape)
    regions, lengths = np.unique(under, return_counts=True)
    for region in regions[np.argsort(-lengths)][:4].tolist():
        if (side := _smaller_side(mask == region, line)) is not None:
            return region, side
    return None


def _smaller_side(own: Array, line: Array) -> Array | None:
    [window] = ndimage.find_objects(own.view(np.uint8))
    inside, line = own[window], line[window]
    whole = ndimage.label(inside)[0]
    pieces, count = ndimage.label(inside & ~line)
    area, home = np.bincount(pieces.ravel()), np.zeros(count + 1, int)
    home[pieces] = whole
    area[0] = home[0] = 0
    largest = np.zeros(whole.max() + 1, int)
    largest[home[np.argsort(area)]] = np.argsort(area)
    is_main = largest[home] == np.arange(count + 1)
    is_cut = ~is_main & (area >= _SPECK_AREA * unit_of(own) ** 2)
    if not is_cut.any():
        return None
    # The line's own pixels, and crumbs, go with the nearest large piece.
    is_large = (is_main | is_cut)[pieces] & (pieces > 0)
    side = np.zeros(own.shape, bool)
    side[window] = _nearest(is_cut[pieces], is_large) & np.isin(whole, home[is_cut])
    return side


def _piece_at(mask: Array, point: Array) -> tuple[int, Array] | None:
    x, y = np.clip(point, 0, np.subtract(mask.shape[::-1], 1)).astype(int)
    pieces, count = ndimage.label(mask == mask[y, x], _EIGHT)
    return (int(mask[y, x]), pieces == pieces[y, x]) if count > 1 else None


def _slivers(ids: Array, inside: Array, radius: float) -> Array:
    """What is left thin or tiny beside `inside`, of the regions that lose much to it."""
    found = np.zeros(ids.shape, bool)
    near = ndimage.distance_transform_edt(~inside) <= 2 * radius + 1
    regions, lost = np.unique(ids[inside], return_counts=True)
    for region in regions[lost >= radius**2].tolist():
        own = ids == region
        if not (rest := own & ~inside & near).any():
            continue
        window = _grown(ndimage.find_objects(rest.view(np.uint8))[0], math.ceil(_ROOM * radius))
        own, left = own[window], (own & ~inside)[window]
        thin = left & ~_opened(left, radius)
        pieces = ndimage.label(thin, _EIGHT)[0]
        strays = np.isin(pieces, pieces[thin & ~near[window]])  # as a pole that passes behind
        found[window] |= thin & near[window] & (~strays | _opened(own, radius))
        pieces = ndimage.label(left & ~found[window], _EIGHT)[0]
        is_scrap = np.bincount(pieces.ravel()) < _SCRAP_RADII * radius**2
        is_scrap[pieces[[0, -1]]] = is_scrap[pieces[:, [0, -1]]] = is_scrap[0] = False  # may go on
        whole = ndimage.label(own, _EIGHT)[0]
        found[window] |= is_scrap[pieces] & np.isin(whole, whole[own & ~left])
    return found


def _opened(inside: Array, radius: float) -> Array:
    """The pixels that a square of that radius can cover. It runs in linear time."""
    side = 2 * round(radius) + 1
    return np.asarray(ndimage.maximum_filter(ndimage.minimum_filter(inside, side), side))


def _nearest(values: Array, is_known: Array) -> Array:
    return np.asarray(values[tuple(ndimage.distance_transform_edt(~is_known, None, False, True))])


def _line(points: Array, shape: tuple[int, ...]) -> Array:
    canvas, pen, corners = _canvas((slice(0, shape[0]), slice(0, shape[1])), points)
    pen.line(corners, 1)
    return np.array(canvas, bool)


def _extended(points: Array, reach: float) -> Array:
    """Each end goes on in the direction of its last stretch of that length."""

    def beyond(path: Array) -> Array:
        away = np.hypot(*(path - path[0]).T)
        heading = path[0] - path[np.argmax(away >= min(reach, away.max()))]
        return np.asarray(path[0] + reach * heading / max(np.hypot(*heading), 1e-9))

    return np.vstack([beyond(points), points, beyond(points[::-1])])


def _canvas(
    window: _Window, points: Array
) -> tuple[Image.Image, ImageDraw.ImageDraw, list[tuple[float, float]]]:
    rows, columns = window
    canvas = Image.new("L", (columns.stop - columns.start, rows.stop - rows.start))
    corners = np.floor(points - (columns.start, rows.start)).tolist()
    return canvas, ImageDraw.Draw(canvas), list(map(tuple, corners))


def _around(points: Array, margin: float, shape: tuple[int, ...]) -> _Window:
    low = np.clip(points.min(axis=0)[::-1] - margin, 0, shape).astype(int)
    high = np.clip(points.max(axis=0)[::-1] + margin + 1, low, shape).astype(int)
    return slice(int(low[0]), int(high[0])), slice(int(low[1]), int(high[1]))


def _grown(window: _Window, margin: int) -> _Window:
    rows, columns = (slice(max(0, each.start - margin), each.stop + margin) for each in window)
    return rows, columns


def _placed(area: Cutout, margin: int, shape: tuple[int, ...]) -> tuple[_Window, Array]:
    """A window on the mask with room around the area, and the area within it."""
    height, width = area.inside.shape
    own = slice(area.top, area.top + height), slice(area.left, area.left + width)
    whole = np.zeros(shape, bool)
    whole[own] = area.inside
    window = _grown(own, margin)
    return window, whole[window]


def _with_room_for(mask: Array, region: int) -> Array:
    fits = np.iinfo(mask.dtype).min <= region <= np.iinfo(mask.dtype).max
    return mask.astype(mask.dtype if fits else np.int32 if abs(region) < 2**31 else np.int64)
