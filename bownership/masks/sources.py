"""Finds the file, or the part of a file, that is a photo's mask."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath

from bownership.errors import InputError
from bownership.files.digests import file_digest
from bownership.files.paths import name_key, same_file, visible_entries
from bownership.files.reading import naming, reading
from bownership.geometry.sizes import Size
from bownership.masks import sam
from bownership.masks.format import FOLDER, Entry, MaskFile
from bownership.masks.partition import MaskValue, to_region_map
from bownership.masks.region_map import RegionMap
from bownership.masks.table import MASK_FORMATS, format_of

MaskInput = str | Path | MaskValue
_ENDINGS = tuple(dict.fromkeys(ending for each in MASK_FORMATS for ending in each.endings))
_BESIDE_PHOTO = {e: start for each in MASK_FORMATS for e, start in each.beside_photo.items()}
MASK_ENDINGS = ("_seg", "_mask", ".mask")  # NAME_seg.png is the mask of NAME.jpg
MADE_MASK_ENDING = ".mask.png"  # of a mask that `label` had to make


@dataclass(frozen=True, slots=True)
class MaskSource:
    """Where one image's mask is. Nothing is decoded until `read`."""

    path: Path
    annotator: int = 1
    entry: Entry | None = None  # its part of a file that describes many images
    collection_digest: str = ""

    def read(self, photo: Path | None, photo_size: Size | None) -> tuple[RegionMap, Entry]:
        decoding = partial(reading, self.path, "mask")
        with decoding():
            found = self.entry or _open(MaskFile(self.path, self.annotator, photo_size))
            entry = found.entry_for(photo) if isinstance(found, Collection) else found
            decoded = entry.read()
        with naming(self.path):
            return to_region_map(decoded, decoding), entry

    def files(self) -> tuple[Path, ...]:
        """Those that it is known to read, without opening any."""
        if self.entry:
            return (self.path, *self.entry.other_files)
        return tuple(sam.folder_files(self.path)) if self.path.is_dir() else (self.path,)

    def digest(self) -> str:
        """Changes whenever the mask may have."""
        own = self.entry.other_files if self.entry else self.files()
        return f"{self.collection_digest}{self.annotator}" + "".join(map(file_digest, own))


class Collection:
    """The images in a COCO or CVAT file, by file name."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self._by_stem = defaultdict(list)
        for entry in entries:
            self._by_stem[_loose(PureWindowsPath(entry.photo_name).stem)].append(entry)

    def entry_for(self, photo: Path | None) -> Entry:
        if photo is None:
            if len(self.entries) != 1:
                raise InputError(f"describes {len(self.entries)} images; give the photo's file too")
            return self.entries[0]

        def agreement(entry: Entry) -> list[bool]:
            theirs, ours = (
                PureWindowsPath(entry.photo_name).parts[::-1],
                photo.absolute().parts[::-1],
            )
            return [_loose(a) == _loose(b) for a, b in zip(theirs, ours, strict=False)]

        found = sorted(self._by_stem.get(_loose(photo.stem), []), key=agreement, reverse=True)
        if not found:
            raise InputError(f"has no image named {photo.name}")
        if len(found) > 1 and agreement(found[0]) == agreement(found[1]):
            raise InputError(f"has several images named {photo.name}")
        return found[0]


class MaskFolder:
    """The masks in a folder by name, best first where several files share one."""

    def __init__(self, folder: Path) -> None:
        self.by_name: dict[str, list[Path]] = {}
        by_kind = defaultdict(list)
        for path in visible_entries(folder):
            suffix = path.suffix.lower()
            by_kind[FOLDER if suffix not in _ENDINGS and path.is_dir() else suffix].append(path)
        for kind in _ENDINGS:
            for path in by_kind[kind]:
                name = name_key(path.name if kind == FOLDER else path.stem)
                self.by_name.setdefault(name, []).append(path)

    def candidates(self, photo: Path) -> Iterator[Path]:
        for ending in (*MASK_ENDINGS, ""):
            for path in self.by_name.get(name_key(photo.stem + ending), []):
                if path.name != photo.name or not same_file(path, photo):
                    yield path

    def find(self, photo: Path) -> Path | None:
        return next(self.candidates(photo), None)

    def find_beside(self, photo: Path) -> Path | None:
        """Among photos, a file of the same name may as well be a caption or an earlier result."""
        for path in self.candidates(photo):
            start = _BESIDE_PHOTO.get(path.suffix.lower())
            if start is not None and not path.name.endswith(MADE_MASK_ENDING):
                with suppress(OSError), path.open("rb") as file:
                    if re.search(start, file.read(4096)):
                        return path
        return None


def locate_mask(path: Path, photo: Path | None, annotator: int = 1) -> MaskSource:
    """The mask of one photo: a file, SAM's folder, or a folder that has a mask with its name."""
    if path.is_dir():
        named = photo and MaskFolder(path).find(photo)
        if named and not (path / "metadata.csv").exists():
            path = named
        elif not sam.folder_files(path):
            raise InputError(f"{path}: has no mask for the photo, and no masks named 0.png, 1.png")
    return MaskSource(path, annotator)


def open_collection(path: Path) -> Collection:
    with reading(path, "annotation file"):
        found = _open(MaskFile(path))
        if not isinstance(found, Collection):
            raise InputError("is one image's mask; a folder needs COCO, CVAT or a folder of masks")
        return found


def _open(file: MaskFile) -> Entry | Collection:
    found = format_of(file).open(file)
    return found if isinstance(found, Entry) else Collection(found)


def _loose(name: str) -> str:
    return name_key(name).casefold()
