"""Masks with a value in every pixel: image files, `.npy` files and arrays."""

from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.reading import MaskOptions, Notes
from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES, open_raster
from bownership.files.tiff import TIFF_ENDINGS, page_count, read_page
from bownership.geometry.sizes import Size
from bownership.limits import MAX_PIXELS, check_limit
from bownership.masks import stacks
from bownership.masks.colours import clear, from_colours, from_deep_colours
from bownership.masks.format import Decoded, Entry, MaskFile, MaskFormat, Objects, starts_like
from bownership.masks.greys import IDS_KIND, from_grey, id_map, matte_map
from bownership.masks.photo_signs import NotAMaskError, refuse_busy
from bownership.masks.region_map import RegionMap

_LOSSY = ("JPEG", "MPO", "AVIF", "HEIF")
_FRACTIONS = "has fractions, and ids are whole numbers; for a soft mask, set `mask_kind=` to matte"
_DEEP_COLOUR_PNG = rb"(?s)^\x89PNG.{20}\x10[\x02\x04\x06]"  # Pillow keeps only 8 of its 16 bits


def from_image(
    image: Image.Image, photo_size: Size | None, options: MaskOptions, notes: Notes
) -> RegionMap | Objects:
    if image.mode == "P" and options.mask_kind in (None, "ids"):
        ids = np.asarray(image)
        if options.mask_kind is None:
            refuse_busy(ids, lossy=False, has_palette=True)
        if "transparency" not in image.info:
            return id_map(ids)
        return clear(ids, np.asarray(image.convert("RGBA").getchannel("A")) == 0, IDS_KIND)
    lossy = image.format in _LOSSY
    if image.mode == "P" or (len(image.getbands()) > 1 and image.mode not in ("LA", "RGBA")):
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
    values = np.asarray(image)
    if values.ndim == 3 and options.mask_kind != "stack":
        return from_colours(values, lossy, options, notes)
    return from_array(values, photo_size, options, notes, lossy)


def from_array(
    values: Array, photo_size: Size | None, options: MaskOptions, notes: Notes, lossy: bool = False
) -> RegionMap | Objects:
    """(H, W) ids or a matte; colours; or a mask for each object. Channels may be first or last."""
    shape = values.shape
    while values.ndim > 2 and 1 in values.shape:
        values = values.squeeze(values.shape.index(1))
    if values.ndim not in (2, 3) or not values.size or values.dtype.kind not in "biuf":
        raise InputError(
            "a mask must be (H, W) ids, (H, W, 3) colours, or (N, H, W) or (H, W, N) booleans, "
            f"not {values.dtype} of shape {shape}"
        )
    if values.ndim == 2:
        check_limit(values.size, MAX_PIXELS, "pixels")
        if len(shape) > 2 and values.dtype == bool:
            return stacks.from_stack([values])
        return _from_plane(values, lossy, options, notes)
    planes = stacks.planes_first(values, photo_size)
    check_limit(planes[0].size, MAX_PIXELS, "pixels")
    if _is_stack(planes, planes is values, options):
        return stacks.from_stack(planes)
    pixels = _whole(np.moveaxis(planes, 0, 2))
    if pixels.min() < 0 or pixels.max() > 65535:
        raise InputError(
            f"a colour mask needs channels of 0 to 255, not {pixels.min()} to {pixels.max()}"
        )
    if pixels.max() > 255:
        return from_deep_colours(pixels.astype(np.uint16, copy=False), options, notes)
    return from_colours(pixels.astype(np.uint8, copy=False), False, options, notes)


def _is_stack(planes: Array, came_first: bool, options: MaskOptions) -> bool:
    if options.mask_kind or not 2 <= len(planes) <= 4 or planes.dtype == bool:
        return options.mask_kind == "stack" or len(planes) > 4 or planes.dtype == bool
    if planes.dtype.kind == "f" and (planes[:, ::4, ::4] % 1).any():
        # Colours from 0 to 1 were bytes once, and probabilities were not.
        return not _were_bytes(planes[:, ::4, ::4])
    if planes.max() > 1 and not came_first:
        return False
    is_binary = all(np.isin(plane, (0, plane.max())).all() for plane in planes)
    return is_binary and not (planes[:3] == planes[0]).all()


def _from_plane(values: Array, lossy: bool, options: MaskOptions, notes: Notes) -> RegionMap:
    if options.mask_kind == "alpha":
        raise InputError("has no transparency, which alpha as the `mask_kind=` needs")
    is_soft = values.dtype.kind == "f" and 0 <= values.min() <= values.max() <= 1
    if options.mask_kind == "matte":
        return matte_map(values)
    if is_soft and (values % 1).any() and not _were_bytes(values):
        found = from_grey(np.rint(values * 255).astype(np.uint8), False, options, notes)
        if found.bands:
            raise NotAMaskError(_FRACTIONS)
        return found
    return from_grey(_whole(values), lossy, options, notes)


def _whole(values: Array) -> Array:
    """As integers of the machine's own byte order, apart from any file."""
    if values.dtype.kind != "f":
        return np.array(
            values, np.uint8 if values.dtype == bool else values.dtype.newbyteorder("=")
        )
    if ((np.abs(values) < np.float64(2**53)) & (values == np.round(values))).all():
        return np.array(values, np.uint8 if 0 <= values.min() <= values.max() <= 255 else np.int64)
    if not _were_bytes(values):
        raise NotAMaskError(_FRACTIONS)
    return np.array(np.rint(values * 255), np.uint8)


def _were_bytes(values: Array) -> bool:
    """As `ToTensor` leaves them."""
    is_in_range = 0 <= values.min() <= values.max() <= 1
    return bool(is_in_range and (np.abs(values * 255 - np.rint(values * 255)) < 1e-3).all())


def _read_image(path: Path) -> Decoded:
    if path.suffix.lower() in TIFF_ENDINGS and (count := page_count(path)) > 1:
        return stacks.from_readers({n + 1: partial(_read_page, path, n) for n in range(count)})
    if starts_like(path, _DEEP_COLOUR_PNG):
        return _read_deep_png(path)
    return open_raster(path)[0]


def _read_deep_png(path: Path) -> Array:
    from imagecodecs import png_decode  # slow to import, and few masks have 16-bit colour

    content = path.read_bytes()
    check_limit(
        int.from_bytes(content[16:20]) * int.from_bytes(content[20:24]), MAX_PIXELS, "pixels"
    )
    return np.asarray(png_decode(content))


def _read_page(path: Path, number: int) -> Array:
    page = read_page(path, number)[0]
    return page[..., :3].max(axis=2) if page.ndim == 3 else page


def _open_image(file: MaskFile) -> Entry:
    return Entry(partial(_read_image, file.path))


def _open_npy(file: MaskFile) -> Entry:
    return Entry(partial(np.load, file.path, mmap_mode="r", allow_pickle=False))


LABEL_IMAGE = MaskFormat("label image", (".png", *TIFF_ENDINGS), _open_image, signs={".png": b""})
OTHER_IMAGE = MaskFormat(
    "label image", tuple(sorted(IMAGE_SUFFIXES - set(LABEL_IMAGE.endings))), _open_image
)
NPY = MaskFormat("NumPy", (".npy",), _open_npy)
