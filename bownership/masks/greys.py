"""One number for each pixel: ids, which may have been resampled or dithered, or a soft matte."""

import numpy as np

from bownership.arrays import Array
from bownership.core.reading import MaskOptions, Notes
from bownership.errors import InputError
from bownership.geometry.blends import FEWEST_BLENDS
from bownership.geometry.colours import GREY
from bownership.geometry.noise import remove_noise
from bownership.geometry.ramps import flat_part, is_resampled, remove_ramps, sampled_runs
from bownership.masks.photo_signs import SMALLEST_JUDGED, NotAMaskError, refuse_busy
from bownership.masks.region_map import RegionMap

IDS_KIND = "a label image"
_ENDS = 0.1  # of a matte's range, at each end, is clear or opaque
_PALEST_MATTE = 100
_DITHERED_SHARE = 0.03  # of pixels, that differ slightly from two equal neighbours
_SLIGHT = 3
_BLOCK = 8


def id_map(ids: Array, kind: str = IDS_KIND) -> RegionMap:
    return RegionMap(kind, ids, unlabelled=0, bands=(255, 65535, -1))


def matte_map(values: Array, kind: str = "a soft matte") -> RegionMap:
    """The object, with id 255, is where the matte is over half of its highest value."""
    return RegionMap(kind, (values > values.max() / 2) * np.uint8(255), unlabelled=0)


def from_grey(grey: Array, lossy: bool, options: MaskOptions, notes: Notes) -> RegionMap:
    """(H, W) integers."""
    if options.mask_kind == "matte":
        return matte_map(grey)
    if not options.repair or grey.size <= SMALLEST_JUDGED:
        return id_map(grey)
    if options.mask_kind is None:
        if _is_matte(grey):
            return matte_map(grey)
        if grey.itemsize <= 2:  # no photo has more bits
            refuse_busy(grey, lossy)
        if grey.dtype == np.uint8 and (lossy or _is_dithered(grey)):
            return id_map(_without_noise(grey, lossy, notes))
    if is_resampled(grey):
        clean = remove_ramps(grey)
        if not _are_thin_regions(grey, clean):
            notes.repaired["blended pixels"] += int(np.count_nonzero(clean != grey))
            return id_map(clean)
    return id_map(grey)


def _are_thin_regions(grey: Array, clean: Array) -> bool:
    """A pole or two may have an id between their neighbours' by chance. Blends are many."""
    changed = clean != grey
    levels = np.unique(grey[changed])
    if len(levels) >= FEWEST_BLENDS or np.isin(levels, clean).any():
        return False
    from scipy import ndimage  # slow to import, and clean masks never get here

    return bool(ndimage.label(changed, np.ones((3, 3)))[1] < FEWEST_BLENDS)


def _is_matte(grey: Array) -> bool:
    """It has a dark end and a bright one, and between them only ramps."""
    values, lengths, _ = sampled_runs(grey)
    values, top = values[:, 0], values.max()
    if top < _PALEST_MATTE or values.min() < 0 or (top > 255 and not 0.9 * 65535 < top <= 65535):
        return False
    low, high = int(_ENDS * top) + 1, int(np.ceil((1 - _ENDS) * top))
    is_middle, steps = (values >= low) & (values < high), np.sign(np.diff(values))
    if len(np.unique(values[is_middle])) < 3:
        return False
    middle = lengths[is_middle].sum() / lengths.sum()
    clear, opaque = (
        lengths[np.abs(values - end) <= 0.02 * top].sum() / lengths.sum() for end in (0, top)
    )
    # A photo on black or white has ramps too, but fewer, and it lacks the other end.
    on_ramps = np.pad(steps[1:] == steps[:-1], 1)[is_middle].mean()
    if clear + opaque < 0.25 or on_ramps < (0.4 if min(clear, opaque) > middle / 4 else 0.75):
        return False
    areas = (
        np.bincount(grey[flat_part(grey, 3)].clip(0, top).astype(np.uint16), minlength=top + 1)
        / grey.size
    )
    if areas[low:high].max() > max(0.05 * middle, 0.0005):
        return False
    if np.sort(areas[:low])[-2] > max(middle, 0.01):
        raise InputError(
            "has soft edges like a matte, and flat dark areas like ids; "
            "set `mask_kind=` to matte or ids"
        )
    return True


def _is_dithered(grey: Array) -> bool:
    values, lengths, _ = sampled_runs(grey)
    before, own, after = values[:-2, 0], values[1:-1, 0], values[2:, 0]
    is_speck = (lengths[1:-1] == 1) & (before == after) & (np.abs(own - before) <= _SLIGHT)
    return bool(is_speck.sum() > _DITHERED_SHARE * lengths.sum())


def _without_noise(grey: Array, lossy: bool, notes: Notes) -> Array:
    colours = remove_noise(grey.astype(np.int32) * GREY)
    if colours is None:
        raise NotAMaskError
    clean = (colours & 255).astype(np.uint8)
    if _loses_regions(grey, clean) or (grey.any() and not np.ptp(clean)):
        cause = "JPEG's noise" if lossy else "its noise"
        raise InputError(
            f"has ids that are too close to tell from {cause}; save the mask as PNG from its "
            "source, or set `mask_kind=` to ids to take each value as a region"
        )
    notes.repaired["noisy pixels"] += int(np.count_nonzero(clean != grey))
    return clean


def _loses_regions(grey: Array, clean: Array) -> bool:
    """Noise averages out over a block, so blocks of one region all have one mean."""
    rows, columns = (side // _BLOCK for side in grey.shape)
    noisy, snapped = (
        each[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK)
        for each in (grey, clean)
    )
    region = snapped.min(axis=(1, 3))
    is_inner = region == snapped.max(axis=(1, 3))
    offsets = noisy.mean(axis=(1, 3), dtype=np.float32)[is_inner] - region[is_inner]
    is_dark = region[is_inner] < 32  # brighter ids were spread out on purpose
    return bool(np.sum(is_dark & (np.abs(offsets) > 0.9)) > 0.01 * rows * columns)
