"""A colour for each pixel, perhaps with alpha: a colour-coded mask, or a cut-out."""

from dataclasses import replace

import numpy as np

from bownership.arrays import Array
from bownership.core.backdrops import UNLABELLED_NAME
from bownership.core.reading import MaskOptions, Notes
from bownership.errors import InputError
from bownership.geometry.blends import remove_blends
from bownership.geometry.colours import GREY, pack
from bownership.geometry.ramps import sampled_runs, widest_blend
from bownership.masks.greys import IDS_KIND, from_grey, id_map, matte_map
from bownership.masks.photo_signs import NotAMaskError, is_cut_out, refuse_busy
from bownership.masks.region_map import RegionMap

TRANSPARENT = 1 << 24  # the id of transparent pixels, where opaque black has taken 0
_BANDS = (0xFFFFFF, 0xC0E0E0)  # white, and VOC's cream
_KIND = "a colour-coded mask"


def from_colours(pixels: Array, lossy: bool, options: MaskOptions, notes: Notes) -> RegionMap:
    """(H, W, 3 or 4) of 8 bits, or (H, W, 2) of grey and alpha."""
    is_grey, has_alpha = pixels.shape[2] == 2, pixels.shape[2] != 3
    ids = pixels[..., 0].astype(np.int32) if is_grey else pack(pixels)
    alpha = pixels[..., -1] if has_alpha and np.ptp(pixels[..., -1]) else None
    kind = options.mask_kind
    if kind == "alpha" and alpha is None:
        raise InputError("has no transparency, which alpha as the `mask_kind=` needs")
    if alpha is None:
        return _opaque(pixels[..., : 1 if is_grey else 3], ids, lossy, options, notes)
    if kind in ("alpha", "matte") or (not kind and is_cut_out(ids, alpha == alpha.max())):
        return matte_map(alpha, "the alpha of a cut-out")
    if not np.ptp(ids):  # all that it says is in its alpha
        return from_grey(alpha, lossy, options, notes)
    transparent = alpha < _faintest_region(alpha) / 2
    cleared = clear(ids, transparent, IDS_KIND if is_grey else _KIND)
    if is_grey or not options.repair:
        return cleared
    return replace(cleared, ids=_flat(cleared.ids, lossy, options, notes))


def from_deep_colours(pixels: Array, options: MaskOptions, notes: Notes) -> RegionMap:
    """Of 16 bits. Where the upper eight tell the colours apart, those are the colours."""
    upper, found = (pixels >> 8).astype(np.uint8), np.unique(sampled_runs(pixels)[0], axis=0)
    if len(np.unique(found >> 8, axis=0)) == len(found) or len(found) > 2000:
        return from_colours(upper, False, options, notes)
    colours = pixels[..., : 1 if pixels.shape[2] == 2 else 3]
    if (colours == colours[..., :1]).all():
        return from_grey(colours[..., 0], False, options, notes)
    return id_map(colours.astype(np.int64) @ [1, 1 << 16, 1 << 32], _KIND)


def clear(ids: Array, transparent: Array, kind: str) -> RegionMap:
    if not transparent.any():
        return _colour_map(ids) if kind == _KIND else id_map(ids)
    void = TRANSPARENT if ((ids == 0) & ~transparent).any() else 0
    return RegionMap(
        kind, np.where(transparent, np.int32(void), ids), {void: UNLABELLED_NAME}, void
    )


def _opaque(
    pixels: Array, ids: Array, lossy: bool, options: MaskOptions, notes: Notes
) -> RegionMap:
    is_grey = all(
        np.array_equal(pixels[::n, :, 0], pixels[::n, :, c])
        for n in (16, 1)
        for c in range(1, pixels.shape[2])
    )
    if options.mask_kind == "matte" or (is_grey and options.mask_kind != "colours"):
        found = from_grey(
            np.ascontiguousarray(pixels[..., pixels.shape[2] // 2]), lossy, options, notes
        )
        if pixels.shape[2] == 1:
            return found
        return replace(
            found, ids=found.ids.astype(np.int32) * GREY, bands=_BANDS[: len(found.bands)]
        )
    return _colour_map(_flat(ids, lossy, options, notes) if options.repair else ids)


def _colour_map(ids: Array) -> RegionMap:
    return RegionMap(_KIND, ids, unlabelled=0, bands=_BANDS)


def _flat(colours: Array, lossy: bool, options: MaskOptions, notes: Notes) -> Array:
    if options.mask_kind == "ids":
        return colours
    if options.mask_kind is None:
        refuse_busy(colours, lossy)
    flat = remove_blends(colours, lossy, may_be_photo=options.mask_kind is None)
    if flat is None:
        raise NotAMaskError
    if flat is not colours:
        notes.repaired["blended pixels"] += int(np.count_nonzero(flat != colours))
    return flat


def _faintest_region(alpha: Array) -> int:
    """Overlays paint regions half transparent, and soft edges have every alpha."""
    values, lengths, _ = sampled_runs(alpha)
    areas = np.bincount(values[:, 0], lengths * (lengths >= 2 * widest_blend(alpha)), 256)
    solid = np.flatnonzero(areas[32:] > 0.02 * areas[1:].sum()) + 32
    return int(solid.min(initial=alpha.max()))
