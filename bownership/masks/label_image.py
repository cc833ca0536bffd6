"""Masks with an id or a colour in every pixel: image files, `.npy` files and arrays."""

from functools import partial

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.result import UNLABELLED_NAME
from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES, open_image
from bownership.geometry.blends import pack, remove_blends
from bownership.limits import MAX_PIXELS, check_limit
from bownership.masks import sam
from bownership.masks.format import Entry, MaskFile, MaskFormat, Objects
from bownership.masks.region_map import RegionMap

TRANSPARENT = 1 << 24  # the id of transparent pixels, where opaque black has taken 0
_COLOUR_BANDS = (0xFFFFFF, 0xC0E0E0)  # white, and VOC's cream
_FEW_VALUES = 32
_LOOKS_LIKE_A_PHOTO = "the mask looks like a photo: it has no flat regions"
_GREY = 0x010101


class NotAMaskError(InputError):
    """The picture has no flat regions."""


def from_image(image: Image.Image) -> RegionMap | Objects:
    lossy = image.format in ("JPEG", "MPO", "AVIF")
    if image.mode == "P":
        if "transparency" not in image.info:
            return _from_ids(np.asarray(image))
        return _clear(np.asarray(image), np.asarray(image.convert("RGBA").getchannel("A")) == 0)
    if image.mode == "L":
        return _from_grey(np.asarray(image), lossy)
    if image.mode == "LA":
        return _clear(np.asarray(image.getchannel("L")), np.asarray(image.getchannel("A")) < 128)
    if len(image.getbands()) == 1:
        return from_array(np.asarray(image))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return _from_colours(np.asarray(image if image.mode == mode else image.convert(mode)), lossy)


def from_array(values: Array) -> RegionMap | Objects:
    """(H, W) ids, (H, W, 3 or 4) colours, or a stack of (N, H, W) boolean masks."""
    if values.ndim == 4 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim not in (2, 3) or not values.size or values.dtype.kind not in "biuf":
        raise InputError(
            "a mask must be (H, W) ids, (H, W, 3) colours or (N, H, W) booleans, "
            f"not {values.dtype} of shape {values.shape}"
        )
    if values.ndim == 3 and (values.dtype == bool or values.shape[2] > 4):
        if len(values) > 1 or values.dtype == bool:
            return sam.from_stack(values)
        values = values[0]
    check_limit(values.shape[0] * values.shape[1], MAX_PIXELS, "pixels")
    if values.dtype.kind == "f":
        if not ((np.abs(values) < 2**53) & (values == np.round(values))).all():
            raise NotAMaskError("a mask needs whole numbers as ids, and this one has fractions")
        values = values.astype(np.int64)
    if values.ndim == 2 or values.shape[2] == 1:
        ids = np.array(values.reshape(values.shape[:2]), np.uint8 if values.dtype == bool else None)
        return _from_grey(ids, lossy=False) if ids.dtype == np.uint8 else _from_ids(ids)
    if values.shape[2] == 2 or values.min() < 0 or values.max() > 255:
        raise InputError(f"a colour mask needs 3 or 4 channels of 0 to 255, not {values.shape}")
    return _from_colours(values.astype(np.uint8, copy=False), lossy=False)


def flatness(pixels: Array) -> float:
    """The share of pixels that equal their neighbour, on a sample of rows."""
    rows = np.atleast_3d(pixels[:: max(1, len(pixels) // 32)])
    return float((rows[:, 1:] == rows[:, :-1]).all(axis=2).mean()) if rows.shape[1] > 1 else 1.0


def _from_ids(ids: Array) -> RegionMap:
    return RegionMap(ids, unlabelled=0, bands=(255, 65535, -1))


def _clear(ids: Array, transparent: Array) -> RegionMap:
    if not transparent.any():
        return _from_ids(ids)
    void = TRANSPARENT if ((ids == 0) & ~transparent).any() else 0
    return RegionMap(np.where(transparent, np.int32(void), ids), {void: UNLABELLED_NAME}, void)


def _from_grey(grey: Array, lossy: bool) -> RegionMap:
    _refuse_photo(grey, lossy)
    # Close ids look like blends, so only a JPEG or a soft black and white mask is cleaned.
    if lossy or _is_soft_binary(grey):
        grey = (_flat_colours(grey.astype(np.int32) * _GREY, lossy) & 255).astype(np.uint8)
    return _from_ids(grey)


def _is_soft_binary(grey: Array) -> bool:
    white = np.count_nonzero(grey == 255)
    between = np.count_nonzero(grey) - white
    return bool(0 < between < min(white, grey.size - white - between))


def _from_colours(pixels: Array, lossy: bool) -> RegionMap:
    ids = pack(pixels)
    transparent = pixels[..., 3] < 128 if pixels.shape[2] == 4 else np.zeros((1, 1), bool)
    if transparent.any():
        ids[transparent] = TRANSPARENT if ((ids == 0) & ~transparent).any() else 0
    _refuse_photo(ids, lossy)
    ids = _flat_colours(ids, lossy)
    if transparent.any():
        void = TRANSPARENT if (ids == TRANSPARENT).any() else 0
        return RegionMap(ids, {void: UNLABELLED_NAME}, void)
    return RegionMap(ids, unlabelled=0, bands=_COLOUR_BANDS)


def _flat_colours(colours: Array, lossy: bool) -> Array:
    flat = remove_blends(colours, lossy)
    if flat is None:
        raise NotAMaskError(_LOOKS_LIKE_A_PHOTO)
    return flat


def _refuse_photo(ids: Array, lossy: bool) -> None:
    is_busy = ids.size > 64 * 64 and flatness(ids) < (0.2 if lossy else 0.35)
    if is_busy and len(np.unique(ids[:: max(1, len(ids) // 32)])) > _FEW_VALUES:
        raise NotAMaskError(_LOOKS_LIKE_A_PHOTO)


def _open_image(file: MaskFile) -> Entry:
    return Entry(lambda: open_image(file.path)[0])


def _open_npy(file: MaskFile) -> Entry:
    return Entry(partial(np.load, file.path, mmap_mode="r", allow_pickle=False))


LABEL_IMAGE = MaskFormat(
    "label image", (".png", ".tif", ".tiff"), _open_image, beside_photo={".png": b""}
)
OTHER_IMAGE = MaskFormat(
    "label image", tuple(sorted(IMAGE_SUFFIXES - set(LABEL_IMAGE.endings))), _open_image
)
NPY = MaskFormat("NumPy", (".npy",), _open_npy)
