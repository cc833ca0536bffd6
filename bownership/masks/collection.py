"""Finds a photo among the images that one file describes."""

import re
from collections import defaultdict
from pathlib import Path, PureWindowsPath

from bownership.errors import InputError
from bownership.files.images import IMAGE_SUFFIXES
from bownership.files.paths import name_key
from bownership.masks.format import Entry

_UPLOADED = re.compile(r"^[0-9a-f]{8}-")  # Label Studio puts this before a name
_NUMBERED = re.compile(r"(?:coco_[a-z]+\d{4}_)?0*(\d+)")  # COCO names a photo by its id


class Collection:
    """The images in a COCO, CVAT or Label Studio file, by file name."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self._by_stem: dict[str, list[Entry]] = defaultdict(list)
        self._by_alias: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            stem = _stem(entry.photo_name or str(entry.image_id))
            self._by_stem[stem].append(entry)
            alias = _UPLOADED.sub("", stem) if entry.photo_name else _number(stem)
            if alias != stem:
                self._by_alias[alias].append(entry)

    def find(self, photo: Path) -> tuple[Entry, list[bool]] | None:
        """The photo's entry, and which parts of its path agree, from the name up."""
        stem = _loose(photo.stem)
        found = self._by_stem.get(stem) or self._by_alias.get(stem)
        by_id = (each.get(_number(stem), []) for each in (self._by_stem, self._by_alias))
        found = found or [entry for some in by_id for entry in some if not entry.photo_name]
        if not found:
            return None
        ours = list(map(_loose, photo.absolute().parts[::-1]))

        def agreement(entry: Entry) -> list[bool]:
            theirs = re.split(r"[/\\]", _loose(entry.photo_name))[::-1]
            return [a == b for a, b in zip(theirs, ours, strict=False)]

        best, *others = sorted(found, key=agreement, reverse=True)
        if others and agreement(best) == agreement(others[0]):
            raise InputError(f"has several images named {photo.name}")
        return best, agreement(best)

    def entry_for(self, photo: Path | None) -> Entry:
        """A file of one image, that it does not name, is for any photo."""
        if len(self.entries) == 1 and not (photo and self.entries[0].photo_name):
            return self.entries[0]
        if photo is None:
            raise InputError(f"describes {len(self.entries)} images; give the photo's file too")
        if found := self.find(photo):
            return found[0]
        raise InputError(self.lacks(photo))

    def lacks(self, photo: Path) -> str:
        if self.entries and not self.entries[0].photo_name:
            return f"names its images only by image_id, and none of those is {photo.stem}"
        return f"has no image named {photo.name}"


def _stem(name: str) -> str:
    path = PureWindowsPath(name)
    return _loose(path.stem if path.suffix.lower() in IMAGE_SUFFIXES else path.name)


def _number(stem: str) -> str:
    return found[1] if (found := _NUMBERED.fullmatch(stem)) else stem


def _loose(name: str) -> str:
    return name_key(name).casefold()
