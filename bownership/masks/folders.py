"""Finds the file in a folder that has a photo's mask, by its name."""

import re
from collections.abc import Iterator
from pathlib import Path

from bownership.files.paths import folder_contents, name_key
from bownership.files.unread import UNREAD_ENDINGS
from bownership.masks.format import FOLDER
from bownership.masks.table import MASK_FORMATS

MADE_MASK_ENDING = ".mask.png"  # of a mask that `label` had to make
# The mask of NAME.jpg is NAME with one of these, best first. Cityscapes has four files a photo.
_CITYSCAPES = [
    f"_{quality}_{kind}"
    for quality in ("gtFine", "gtCoarse")
    for kind in ("instanceIds", "polygons", "labelIds", "color")
]
NAME_ENDINGS = ("_seg", "_mask", ".mask", "-mask", "_matte", *_CITYSCAPES)
_PHOTO_ENDING = re.compile("_leftImg8bit$")
_KINDS = (*dict.fromkeys(e for each in MASK_FORMATS for e in each.endings), *UNREAD_ENDINGS)
_RANK = {kind: rank for rank, kind in enumerate(_KINDS)}


def photo_key(stem: str) -> str:
    """What the names of a photo's masks start with."""
    return _PHOTO_ENDING.sub("", name_key(stem))


def split_name(name: str) -> tuple[str, str]:
    """The stem, and the ending in lower case. It is many times faster than a Path."""
    stem, dot, ending = name.rpartition(".")
    return (stem, f".{ending.lower()}") if dot else (name, "")


class MaskFolder:
    """The files in a folder that may be masks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files, self.folders = folder_contents(path)
        named = [(*split_name(name), name) for name in self.files]
        named += [(name, FOLDER, name) for name in self.folders]
        self.by_stem: dict[str, tuple[str, ...]] = {}  # best first
        for stem, _, name in sorted((n for n in named if n[1] in _RANK), key=lambda n: _RANK[n[1]]):
            key = name_key(stem)
            self.by_stem[key] = (*self.by_stem.get(key, ()), name)
        self._endings = [e for e in NAME_ENDINGS if any(s.endswith(e) for s in self.by_stem)]

    def candidates(self, photo_name: str) -> Iterator[str]:
        """The names that may be the photo's mask, best first. It may be among them itself."""
        stem = name_key(split_name(photo_name)[0])
        short = photo_key(stem)
        for key in (*(short + e for e in self._endings), stem, name_key(photo_name)):
            yield from self.by_stem.get(key, ())
