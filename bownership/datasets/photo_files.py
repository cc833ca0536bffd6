"""Tells the photos in a folder from the masks and other pictures beside them."""

import re
from collections.abc import Iterator

from bownership.files.images import IMAGE_SUFFIXES
from bownership.masks import sam
from bownership.masks.folders import (
    MADE_MASK_ENDING,
    NAME_ENDINGS,
    MaskFolder,
    photo_key,
    split_name,
)
from bownership.masks.table import looks_like_mask

OUR_PICTURES = (MADE_MASK_ENDING, ".overlay.jpg", ".edges.jpg")
_OTHER_VIEW = re.compile(
    "(.+?)(?:"
    + "|".join(map(re.escape, NAME_ENDINGS))
    + r"|\.overlay|\.edges|_parts_\d+|_gtFine_\w+|\.jpe?g)"
)


def photos_in(folder: MaskFolder, has_masks: bool) -> dict[str, list[str]]:
    """The image files with each stem, the likeliest photo first."""
    by_stem: dict[str, list[str]] = {}
    for name in folder.files:
        stem, ending = split_name(name)
        if ending in IMAGE_SUFFIXES and not name.endswith(OUR_PICTURES):
            by_stem.setdefault(stem, []).append(name)
    keys = set(map(photo_key, by_stem)) if has_masks else set()
    return {
        stem: sorted(names, key=_unlikeness) if len(names) > 1 else names
        for stem, names in by_stem.items()
        if not ((view := _OTHER_VIEW.fullmatch(stem)) and photo_key(view[1]) in keys)
    }


def masks_among_others(folder: MaskFolder, photo: str, but: str = "") -> Iterator[str]:
    """Those of a photo's candidates whose name or content says that they are masks."""
    for name in folder.candidates(photo):
        if name == but or name.endswith(MADE_MASK_ENDING):
            continue
        stem, ending = split_name(name)
        is_named_so = ending in {*IMAGE_SUFFIXES, ".npy"} and stem.endswith(NAME_ENDINGS)
        if is_named_so or looks_like_mask(folder.path / name) or sam.has_table(folder.path / name):
            yield name


def _unlikeness(name: str) -> tuple[bool, bool]:
    ending = split_name(name)[1]
    return ending not in (".jpg", ".jpeg"), ending == ".png"
