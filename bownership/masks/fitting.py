"""Reads a photo and its mask together, and makes sure that they belong to each other."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.backdrops import named_background
from bownership.core.image import SegmentedImage
from bownership.core.reading import DEFAULT_OPTIONS, EDITED, SEGMENTED, MaskOptions, Notes, Reading
from bownership.core.result import Source
from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES, Photo, PhotoInput, read_photo
from bownership.files.reading import naming
from bownership.geometry.borders import trace_borders
from bownership.geometry.regions import find_regions
from bownership.masks.format import Decoded
from bownership.masks.partition import Decoding, decode_value, decoding_value, to_region_map
from bownership.masks.photo_signs import SMALLEST_JUDGED, NotAMaskError, flatness
from bownership.masks.region_map import RegionMap
from bownership.masks.repair import repair
from bownership.masks.sketch import SKETCH_KEY, shows_same_picture
from bownership.masks.sources import MaskInput, MaskSource, locate_mask
from bownership.masks.table import MASK_FORMATS

_MASK_ONLY_SUFFIXES = {ending for each in MASK_FORMATS for ending in each.endings} - IMAGE_SUFFIXES
_SWAPPED = "the mask looks like a photo, and the photo like a mask; they seem to be swapped"
_FLAT_AS_A_MASK = 0.85
_SAME_LEVELS = 12


def read_image(
    photo: PhotoInput | None, mask: MaskInput | MaskSource, options: MaskOptions = DEFAULT_OPTIONS
) -> SegmentedImage:
    """Read and repair a mask, with its photo if there is one, and trace its borders.

    A `MaskSource` has its own options.
    """
    if options.mask_kind == "none":
        raise InputError("a mask is given, and none as the `mask_kind=` says to use none")
    photo_path = Path(photo) if isinstance(photo, str | Path) else None
    if photo_path and (photo_path.suffix.lower() in _MASK_ONLY_SUFFIXES or photo_path.is_dir()):
        raise InputError(f"{photo_path}: is no photo; are the photo and the mask swapped?")
    picture = None if photo is None else read_photo(photo)
    if isinstance(mask, str | Path):
        mask = locate_mask(Path(mask), photo_path, options)
    if not isinstance(mask, MaskSource):
        with decoding_value():
            decoded = decode_value(mask)
        return _fit_and_trace(picture, decoded, decoding_value, Source(photo_path, options=options))
    entry = mask.entry_for(photo_path)
    with mask.decoding():
        decoded = entry.read()
    source = Source(
        photo_path, mask.path, mask.options, entry.image_id, file_digest=mask.file_digest()
    )
    with naming(mask.path):
        image = _fit_and_trace(picture, decoded, mask.decoding, source)
    return replace(image, other_files=entry.other_files)


def _fit_and_trace(
    photo: Photo | None, decoded: Decoded, decoding: Decoding, source: Source
) -> SegmentedImage:
    picture, notes = photo.image if photo else None, Notes()
    regions = _fitted(photo, decoded, decoding, source.options, notes)
    repaired = repair(regions, picture, source.options, notes)
    borders = trace_borders(repaired, regions.unlabelled)
    as_read = None if repaired is regions.ids else find_regions(regions.ids)
    present = set(borders.regions.ids.tolist())
    names = {region: name for region, name in regions.names.items() if region in present}
    background = present & {regions.unlabelled, *notes.voids, *named_background(names)}
    reading = Reading(
        regions.kind,
        len(present - background),
        dict(+notes.repaired),
        dict(+notes.left_out),
        tuple(sorted(background)),
        tuple(sorted(present & regions.stuff)),
        notes.orientation,
    )
    return SegmentedImage(picture, borders, names, source, reading=reading, as_read=as_read)


def _fitted(
    photo: Photo | None, decoded: Decoded, decoding: Decoding, options: MaskOptions, notes: Notes
) -> RegionMap:
    try:
        regions = to_region_map(decoded, decoding, photo, options, notes)
    except NotAMaskError as error:
        if photo and flatness(np.asarray(photo.image)) > _FLAT_AS_A_MASK:
            raise NotAMaskError(_SWAPPED) from error
        raise
    if photo and not options.mask_kind and regions.kind != EDITED:
        _refuse_swap(photo.image, regions.ids)
        if isinstance(decoded, Image.Image) and _is_copy(decoded, photo.image, notes):
            raise NotAMaskError(f"is a copy of {photo.path or 'the photo'}, and not a mask of it")
    made_for = decoded.info.get(SKETCH_KEY) if isinstance(decoded, Image.Image) else None
    is_edited = regions.kind == EDITED
    if photo and made_for and not shows_same_picture(made_for, photo.image):
        other = f"another picture than {photo.path or 'this photo'}"
        raise InputError(
            f"was edited on {other}; move it away, or put that picture back"
            if is_edited
            else f"was made by segmenting {other}; segment the photo again"
        )
    return replace(regions, kind=SEGMENTED) if made_for and not is_edited else regions


def _refuse_swap(photo: Image.Image, ids: Array) -> None:
    """A photo with a plain sky or backdrop can pass for a mask, but it is never the flatter one."""
    if ids.size > SMALLEST_JUDGED and (mask_flatness := flatness(ids)) < _FLAT_AS_A_MASK - 0.1:
        rows = np.asarray(photo.resize((photo.width, 32), Image.Resampling.NEAREST))
        if max(_FLAT_AS_A_MASK, mask_flatness) < flatness(rows) < 1:
            raise NotAMaskError(_SWAPPED)


def _is_copy(mask: Image.Image, photo: Image.Image, notes: Notes) -> bool:
    """A flat drawing may be its own mask, but not a picture that had to be cleaned throughout."""
    cleaned = notes.repaired["blended pixels"] + notes.repaired["noisy pixels"]
    if cleaned < 0.02 * mask.width * mask.height or mask.has_transparency_data:
        return False
    one, other = (np.asarray(each.convert("RGB").resize((32, 32)), int) for each in (mask, photo))
    return bool(np.abs(one - other).max() < _SAME_LEVELS)
