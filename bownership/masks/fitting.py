"""Reads a photo and its mask together, and makes sure that they belong to each other."""

from pathlib import Path

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.core.result import Source
from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES, Photo, PhotoInput, read_photo
from bownership.files.reading import naming
from bownership.geometry.borders import trace_borders
from bownership.geometry.gaps import repair
from bownership.geometry.regions import find_regions
from bownership.geometry.sizes import same_aspect
from bownership.masks.label_image import NotAMaskError, flatness
from bownership.masks.partition import MaskValue, from_value
from bownership.masks.sketch import shows_same_picture
from bownership.masks.sources import MaskInput, MaskSource, locate_mask
from bownership.masks.table import MASK_FORMATS

_MASK_ONLY_SUFFIXES = {ending for each in MASK_FORMATS for ending in each.endings} - IMAGE_SUFFIXES
_SWAPPED = "the mask looks like a photo, and the photo like a mask; they seem to be swapped"
_FLAT_AS_A_MASK = 0.85
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def read_image(
    photo: PhotoInput | None, mask: MaskInput | MaskSource, annotator: int = 1
) -> SegmentedImage:
    """Read and repair a mask, with its photo if there is one, and trace its borders."""
    photo_path = Path(photo) if isinstance(photo, str | Path) else None
    if photo_path and (photo_path.suffix.lower() in _MASK_ONLY_SUFFIXES or photo_path.is_dir()):
        raise InputError(f"{photo_path}: is no photo; are the photo and the mask swapped?")
    picture = None if photo is None else read_photo(photo)
    if isinstance(mask, str | Path):
        mask = locate_mask(Path(mask), photo_path, annotator)
    if not isinstance(mask, MaskSource):
        return _fit_and_trace(picture, mask)
    with naming(mask.path):
        return _fit_and_trace(picture, mask)


def _fit_and_trace(photo: Photo | None, mask: MaskValue | MaskSource) -> SegmentedImage:
    photo_path = photo.path if photo else None
    other_files: tuple[Path, ...] = ()
    try:
        if isinstance(mask, MaskSource):
            regions, entry = mask.read(photo_path, photo.image.size if photo else None)
            source = Source(photo_path, mask.path, mask.annotator, entry.image_id)
            other_files = entry.other_files
        else:
            regions, source = from_value(mask), Source(photo_path)
    except NotAMaskError as error:
        if photo and flatness(np.asarray(photo.image)) > _FLAT_AS_A_MASK / 2:
            raise NotAMaskError(_SWAPPED) from error
        raise
    if photo:
        _refuse_swap(photo.image, regions.ids)
    ids = _align(regions.ids, photo) if photo else regions.ids
    if photo and regions.made_for and not shows_same_picture(regions.made_for, photo.image):
        raise InputError(
            f"was made by segmenting another picture than {photo_path or 'this photo'}; "
            "segment the photo again"
        )
    repaired = repair(ids, regions.unlabelled, regions.bands)
    borders = trace_borders(repaired, regions.unlabelled)
    as_read = None if repaired is ids else find_regions(ids).digest()
    present = set(borders.regions.ids.tolist())
    names = {region: name for region, name in regions.names.items() if region in present}
    return SegmentedImage(
        photo.image if photo else None, borders, names, source, as_read, other_files
    )


def _refuse_swap(photo: Image.Image, ids: Array) -> None:
    """A photo with a plain sky or backdrop can pass for a mask, but it is never the flatter one."""
    if ids.size > 64 * 64 and (mask_flatness := flatness(ids)) < _FLAT_AS_A_MASK - 0.1:
        rows = np.asarray(photo.resize((photo.width, 32), Image.Resampling.NEAREST))
        if max(_FLAT_AS_A_MASK, mask_flatness) < flatness(rows) < 1:
            raise NotAMaskError(_SWAPPED)


def _align(ids: Array, photo: Photo) -> Array:
    """Some tools draw on a photo as it is stored, and some as its EXIF orientation shows it."""
    choices = [ids]
    if photo.orientation in _TURNS:
        choices.append(_turn(ids, _TURNS[photo.orientation]))
    fitting = [choice for choice in choices if same_aspect(choice.shape, photo.image.size)]
    if not fitting:
        raise InputError(
            f"the mask is {ids.shape[1]} x {ids.shape[0]}, which does not fit the size of "
            f"{photo.path or 'the photo'}, {photo.image.width} x {photo.image.height}"
        )
    if len(fitting) == 1:
        return fitting[0]
    return max(fitting, key=lambda choice: _contrast_on_borders(choice, photo.image))


def _turn(ids: Array, turn: Image.Transpose) -> Array:
    corners = np.asarray(Image.fromarray(np.array([[0, 1], [2, 3]], np.uint8)).transpose(turn))
    down, across = int(corners[1, 0]) - int(corners[0, 0]), int(corners[0, 1]) - int(corners[0, 0])
    return (ids.T if abs(down) == 1 else ids)[:: np.sign(down), :: np.sign(across)]


def _contrast_on_borders(ids: Array, photo: Image.Image) -> float:
    step = max(1, max(ids.shape) // 256)
    small = ids[step // 2 :: step, step // 2 :: step]
    colours = np.asarray(photo.resize(small.shape[::-1], Image.Resampling.BOX), np.float32)
    across = np.abs(np.diff(colours, axis=1))[small[:, 1:] != small[:, :-1]]
    down = np.abs(np.diff(colours, axis=0))[small[1:] != small[:-1]]
    return float((across.sum() + down.sum()) / max(1, len(across) + len(down)))
