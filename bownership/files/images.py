"""Photos in any mode, and image files in general."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from bownership.arrays import Array
from bownership.errors import InputError, LimitError
from bownership.files.reading import naming, reading
from bownership.limits import MAX_PIXELS, check_limit

IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
_WRITTEN = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".webp": "WEBP"}
PICTURE_ENDINGS = tuple(_WRITTEN)
PhotoInput = str | Path | Image.Image | Array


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
        try:
            with Image.open(path) as image:
                check_limit(image.width * image.height, MAX_PIXELS, "pixels")
                if enough:
                    image.draft(None, (enough, enough))
                orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
                ImageOps.exif_transpose(image, in_place=True)
                return image, orientation
        except Image.DecompressionBombError as error:
            raise LimitError(f"is over the limit of {MAX_PIXELS:,} pixels") from error
        except UnidentifiedImageError as error:
            raise InputError("is not an image, or its header is cut off") from error


def read_photo(source: PhotoInput, enough: int | None = None) -> Photo:
    if isinstance(source, str | Path):
        image, orientation = open_image(Path(source), enough)
        with naming(Path(source)):
            return Photo(_to_rgb(image), orientation, Path(source))
    if not isinstance(source, Image.Image):
        return Photo(_to_rgb(_from_array(np.asarray(source))))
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
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    has_channels = pixels.ndim == 3 and pixels.shape[2] <= 4
    if not (pixels.ndim == 2 or has_channels) or not pixels.size or pixels.dtype.kind not in "biuf":
        raise InputError(
            "a photo must be numbers of shape (H, W), (H, W, 3) or (H, W, 4), "
            f"not {pixels.dtype} of shape {pixels.shape}"
        )
    check_limit(pixels.shape[0] * pixels.shape[1], MAX_PIXELS, "pixels")
    if pixels.dtype != np.uint8:
        brightest = float(pixels.max())
        if not np.isfinite(brightest):
            raise InputError("the photo holds values that are not finite")
        # The smallest usual range that holds the values, with room for overshoot in floats.
        ranges = (1, 255, 1023, 4095, 65535, brightest)
        white = next(
            top for top in ranges if brightest <= top * (1 + 0.5 * (pixels.dtype.kind == "f"))
        )
        pixels = np.clip(pixels * np.float32(255 / white) + 0.5, 0, 255).astype(np.uint8)
    return Image.fromarray(pixels)
