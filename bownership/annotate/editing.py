"""Turns an edit of the regions into the edited mask's file, and the image that it reads as."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np
from msgspec import structs
from PIL import Image

from bownership.annotate.mask_actions import Easel, Edit, MaskAction
from bownership.annotate.selecting import Selector
from bownership.core.image import SegmentedImage
from bownership.core.result import Ownership, Source
from bownership.errors import InputError
from bownership.files.digests import digest_of
from bownership.files.paths import relative_path
from bownership.geometry.regions import find_regions
from bownership.masks.edited import Edits, Original, encode_edited
from bownership.masks.fitting import read_image


@dataclass(frozen=True)
class Edited:
    content: bytes
    image: SegmentedImage
    region: int  # that the edit made or changed


def first_edits(image: SegmentedImage, result: Ownership, path: Path) -> Edits:
    """For an edited mask at `path` that is still the same as the image's own."""
    source, reading = image.source, image.reading
    original = Original(
        relative_path(source.mask or path, path.parent),
        reading.kind if reading else "",
        image.mask_digest,
        source.file_digest,
        source.image_id,
        source.annotator,
    )
    stuff = frozenset(reading.stuff if reading else ())
    background = frozenset(result.background)
    return Edits(original, result.names, image.borders.unlabelled, background, stuff)


def edited(
    action: MaskAction,
    image: SegmentedImage,
    edits: Edits,
    path: Path,
    selector: Callable[[], Selector],
) -> Edited:
    """It is read back from its bytes, so that the page shows just what other commands will read."""
    present = set(image.borders.regions.ids.tolist())
    used = present | edits.added | edits.reshaped | edits.background | {edits.unlabelled}
    new_id = next(number for number in count(1) if number not in used)
    edit = action.edit(Easel(image, set(edits.background), edits.names, new_id, selector))
    content = encode_edited(
        find_regions(edit.mask), _after(edit, image, edits, new_id), image.photo
    )
    with Image.open(io.BytesIO(content)) as mask:
        found = read_image(image.photo, mask)
    source = Source(image.source.photo, path, file_digest=digest_of(content))
    return Edited(content, replace(found, source=source, features=image.features), edit.region)


def _after(edit: Edit, image: SegmentedImage, edits: Edits, new_id: int) -> Edits:
    differs = edit.mask != image.mask
    touched = {*np.unique(image.mask[differs]).tolist(), *np.unique(edit.mask[differs]).tolist()}
    renamed = {region for region, name in edit.names.items() if name != edits.names.get(region, "")}
    if not (touched or renamed):
        raise InputError("That changes nothing.")
    names, stuff = edits.names | dict(edit.names), edits.stuff
    if edit.cut_from is not None and edit.cut_from not in edits.background:
        names[new_id] = names.get(edit.cut_from, "")
        stuff |= {new_id} if edit.cut_from in stuff else set()
    added = edits.added | (touched & {new_id})
    return structs.replace(
        edits,
        names={region: name for region, name in names.items() if name},
        stuff=stuff,
        added=added,
        reshaped=edits.reshaped | (touched - added),
        renamed=edits.renamed | renamed,
    )
