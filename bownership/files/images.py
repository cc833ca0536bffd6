"""Photos in any mode, and image files in general."""

import io
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from bownership.arrays import Array
from bownership.errors import InputError, LimitError
from bownership.files.reading import naming, reading
from bownership.files.tiff import TIFF_ENDINGS, is_plain_tiff, read_page
from bownership.files.unread import refuse_unread
from bownership.limits import MAX_PIXELS, check_limit

IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm"}
    | {*TIFF_ENDINGS, ".webp"}
)
_WRITTEN = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".webp": "WEBP"}
PICTURE_ENDINGS = tuple(_WRITTEN)
_OVERSHOOT = 0.5  # of the range, which sharpening or resampling can add to floats
type PhotoInput = str | Path | Image.Image | Array


@dataclass(frozen=True)
class Photo:
    image: Image.Image  # RGB and upright
    orientation: int = 1  # the EXIF orientation that has been applied
    path: Path | None = None


def open_image(path: Path, enough: int | None = None) -> tuple[Image.Image, int]:
    """Decode an image file. Returns it upright, and the EXIF orientation that it had.

    A large JPEG is decoded faster at a lower resolution, if sides of `enough` pixels will do.
    """
    with reading(path, "image"), warnings.catch_warnings(action="ignore"):
        refuse_unread(path)
        _register_heif()
        try:
            # Given a path, Pillow maps an uncompressed file, and scrambles one that is turned.
            with path.open("rb") as file, Image.open(file) as image:
                check_limit(image.width * image.height, MAX_PIXELS, "pixels")
                if enough:
                    image.draft(None, (enough, enough))
                orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
                ImageOps.exif_transpose(image, in_place=True)
                return image, image.info.get("original_orientation") or orientation  # HEIF's
        except Image.DecompressionBombError as error:
            raise LimitError(f"is over the limit of {MAX_PIXELS:,} pixels") from error
        except UnidentifiedImageError as error:
            raise InputError("is not an image, or its header is cut off") from error


def open_raster(path: Path, enough: int | None = None) -> tuple[Image.Image | Array, int]:
    """As `open_image`, but a TIFF that is no plain picture gives its first page's array."""
    with reading(path, "image"):
        if path.suffix.lower() in TIFF_ENDINGS and not is_plain_tiff(path):
            return read_page(path)
    return open_image(path, enough)


def as_array(value: Any) -> Array:
    """An array, or a tensor on any device."""
    if hasattr(value, "detach"):
        value = (value.float() if value.is_floating_point() else value).detach().cpu()
    return np.asarray(value)


def read_photo(source: PhotoInput, enough: int | None = None) -> Photo:
    if isinstance(source, str | Path):
        raster, orientation = open_raster(Path(source), enough)
        with naming(Path(source)):
            image = raster if isinstance(raster, Image.Image) else _from_array(raster)
            return Photo(_to_rgb(image), orientation, Path(source))
    if not isinstance(source, Image.Image):
        return Photo(_to_rgb(_from_array(as_array(source))))
    check_limit(source.width * source.height, MAX_PIXELS, "pixels")
    orientation = source.getexif().get(ExifTags.Base.Orientation, 1)
    return Photo(
        _to_rgb(source if orientation == 1 else ImageOps.exif_transpose(source)), orientation
    )


def encode_image(image: Image.Image, ending: str) -> bytes:
    """In the format of one of PICTURE_ENDINGS."""
    packed = io.BytesIO()
    image.save(packed, _WRITTEN[ending], quality=90, compress_level=3)
    return packed.getvalue()


@cache
def _register_heif() -> None:
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False)


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = _from_array(np.asarray(image))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    try:
        return image if image.mode == "RGB" else image.convert("RGB")
    except ValueError as error:
        raise InputError(
            f"has the colour mode {image.mode}, which cannot be shown as RGB"
        ) from error


def _from_array(pixels: Array) -> Image.Image:
    if pixels.ndim == 4 and len(pixels) == 1:
        pixels = pixels[0]
    if pixels.ndim == 3 and len(pixels) <= 4 < pixels.shape[2]:
        pixels = np.moveaxis(pixels, 0, -1)
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    has_channels = pixels.ndim == 3 and pixels.shape[2] <= 4
    if not (pixels.ndim == 2 or has_channels) or not pixels.size or pixels.dtype.kind not in "biuf":
        raise InputError(
            "a photo must be numbers of shape (H, W), (H, W, 3), (H, W, 4) or (3, H, W), "
            f"not {pixels.dtype} of shape {pixels.shape}"
        )
    check_limit(pixels.shape[0] * pixels.shape[1], MAX_PIXELS, "pixels")
    if pixels.dtype != np.uint8:
        pixels = np.clip(pixels * np.float32(255 / _white(pixels)) + 0.5, 0, 255).astype(np.uint8)
    return Image.fromarray(pixels)


def _white(pixels: Array) -> float:
    """The top of the smallest usual range that holds the values."""
    darkest, brightest = float(pixels.min()), float(pixels.max())
    if not np.isfinite(darkest + brightest):
        raise InputError("the photo holds values that are not finite")
    room = 1 + _OVERSHOOT * (pixels.dtype.kind == "f")
    white = next(top for top in (1, 255, 1023, 4095, 65535, brightest) if brightest <= top * room)
    # Normalising gives values of about -2 to 2.6, which would come out black.
    is_tiny = room < brightest < 16 and bool((pixels % 1).any())
    if is_tiny or np.mean(pixels[::8, ::8] < -0.1 * min(white, abs(brightest))) > 0.01:
        raise InputError(
            f"the photo's values run from {darkest:.3g} to {brightest:.3g}, as if normalised; "
            "give it from 0 to 1, or from 0 to 255"
        )
    return white
