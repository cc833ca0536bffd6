"""Finds out what kind of mask a path or a value is, and which part of it belongs to a photo."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.digests import file_digest
from bownership.files.images import IMAGE_SUFFIXES
from bownership.files.paths import name_key, same_file, visible_entries
from bownership.files.reading import read_json, reading
from bownership.geometry.sizes import Size
from bownership.masks import bsds, coco, label_image, labelme, sam, yolo
from bownership.masks.region_map import Entry, RegionMap

MaskValue = Image.Image | Array | Sequence[Any]
MaskInput = str | Path | MaskValue
# In the order of preference, where several files have a photo's name.
_LOSSLESS_KINDS = (".png", ".tif", ".tiff", ".npy", ".seg", ".mat", ".json", ".xml", ".txt", "/")
_MASK_KINDS = (*_LOSSLESS_KINDS, *sorted(IMAGE_SUFFIXES - set(_LOSSLESS_KINDS)))
# How a LabelMe file and YOLO polygons start.
_OPENINGS = {".json": rb'"shapes"\s*:', ".txt": rb"^\W*\d+(?:[ \t]+[01](?:\.\d+)?){6}"}
MASK_ENDINGS = ("_seg", "_mask", ".mask")  # NAME_seg.png is the mask of NAME.jpg


@dataclass(frozen=True, slots=True)
class MaskSource:
    """Where one image's mask is. Nothing is decoded until `read`."""

    path: Path
    annotator: int = 1
    entry: Entry | None = None  # its part of a file that describes many images
    collection_digest: str = ""

    def read(self, photo: Path | None, photo_size: Size | None) -> tuple[RegionMap, int | None]:
        """The regions, and the image's id if it has one."""
        with reading(self.path, "mask"):
            found = self.entry or _open(self.path, self.annotator, photo_size)
            entry = found.entry_for(photo) if isinstance(found, Collection) else found
            return entry.read(), entry.image_id

    def digest(self) -> str:
        """Changes whenever the mask may have."""
        if self.entry:
            files = self.entry.other_files
        else:
            files = tuple(sam.folder_files(self.path)) if self.path.is_dir() else (self.path,)
        return f"{self.collection_digest}{self.annotator}" + "".join(map(file_digest, files))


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
            by_kind["/" if suffix not in _MASK_KINDS and path.is_dir() else suffix].append(path)
        for kind in _MASK_KINDS:
            for path in by_kind[kind]:
                name = name_key(path.name if kind == "/" else path.stem)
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
            suffix = path.suffix.lower()
            if suffix in _OPENINGS:
                with suppress(OSError), path.open("rb") as file:
                    if re.search(_OPENINGS[suffix], file.read(4096)):
                        return path
            elif suffix in (".png", ".seg") and not path.stem.endswith(".mask"):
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
        found = _open(path, 1, None)
        if not isinstance(found, Collection):
            raise InputError("is one image's mask; a folder needs COCO, CVAT or a folder of masks")
        return found


def from_value(value: MaskValue) -> RegionMap:
    """A mask that is already in memory."""
    try:
        if isinstance(value, Image.Image):
            return label_image.from_image(value)
        if isinstance(value, list | tuple) and (not value or isinstance(value[0], dict)):
            return sam.from_stack(value)
        return label_image.from_array(np.asarray(value))
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"the mask is neither an array nor SAM's records ({error!r})") from error


def _open(path: Path, annotator: int, size: Size | None) -> Entry | Collection:
    read: Callable[[], RegionMap]
    match "/" if path.is_dir() else path.suffix.lower():
        case "/":
            read = partial(sam.read_folder, path)
        case ".npy":
            read = partial(label_image.read_npy, path)
        case ".seg":
            read = partial(bsds.read_seg, path)
        case ".mat":
            read = partial(bsds.read_mat, path, annotator)
        case ".txt":
            read = partial(yolo.read_yolo, path, size)
        case ".xml":
            from bownership.masks import cvat

            return Collection(cvat.entries(path))
        case ".json":
            return _open_json(path, size)
        case _:
            read = partial(label_image.read_label_image, path)
    return Entry(path.name, read)


def _open_json(path: Path, size: Size | None) -> Entry | Collection:
    document = read_json(path)
    if isinstance(document, list):
        if len({record.get("image_id") for record in document}) > 1:
            raise InputError("lists results for several images, and has no file names to match")
        return Entry(path.name, partial(sam.from_stack, document))
    if "shapes" in document:
        return Entry(path.name, partial(labelme.from_document, document, size))
    if "annotations" in document:
        return Collection(coco.entries(document, path))
    if "borders" in document:
        raise InputError("is an ownership file, not a mask")
    raise InputError("is JSON, but not from COCO, SAM or LabelMe")


def _loose(name: str) -> str:
    return name_key(name).casefold()
