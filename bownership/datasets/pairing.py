"""Gives each photo its mask."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from bownership.core.reading import MaskOptions
from bownership.datasets.mask_places import MaskPlaces
from bownership.datasets.photo_files import masks_among_others
from bownership.datasets.samples import Sample
from bownership.errors import InputError
from bownership.files.digests import current_digest
from bownership.files.paths import same_file
from bownership.masks import yolo
from bownership.masks.collection import Collection
from bownership.masks.folders import MaskFolder
from bownership.masks.sources import BACKGROUND, MaskSource, open_collection


@dataclass
class _Masks:
    folder: MaskFolder
    taken_by: dict[str, int] = field(default_factory=dict)  # the place of each file's sample


class Pairing:
    """A photo takes a file in a folder of masks, or else one beside it, or its part of a file."""

    def __init__(
        self, root: Path, masks: Path | None, options: MaskOptions, only_beside: bool = False
    ) -> None:
        self.samples: list[Sample] = []
        self.options, self._given, self._places = options, masks, MaskPlaces(root)
        self._looks_around = not only_beside and options.mask_kind != "none"
        self._folders: dict[Path, _Masks] = {}
        self._collections: dict[Path, tuple[Collection, str]] = {}
        self._entries: dict[int, tuple[int, list[bool]]] = {}  # who has each, and how well it fits

    def add(
        self, folder: MaskFolder, photos: dict[str, list[str]], above: str
    ) -> tuple[set[str], set[str]]:
        """Returns the folder's files that are used, and the stems of the photos that have masks."""
        used, masked = set[str](), set[str]()
        places = self._mask_folders(folder.path) if photos and self._looks_around else []
        background = next(
            (m.folder.path for m, _ in places if yolo.is_labels_folder(m.folder.path)), None
        )
        collections: list[list[Path]] | None = None
        for stem, (name, *twins) in photos.items():
            photo = folder.path / name
            mask, fault = self._in_folders(photo, places)
            if not (mask or self._given) and self.options.mask_kind != "none":
                beside = next(masks_among_others(folder, name, but=name), None)
                mask = MaskSource(folder.path / beside, self.options) if beside else None
                used.add(beside or name)
            if not mask and self._looks_around:
                if collections is None:
                    collections = self._collections_for(folder.path)
                mask, fault = self._in_collections(photo, collections)
            if not mask and background:
                mask = MaskSource(background, self.options, BACKGROUND)
            if mask:
                masked.add(stem)
            used.add(name)
            if clash := [
                t for t in twins if not same_file(folder.path / t, mask.path if mask else None)
            ]:
                fault = f"{photo}: has the same name as {clash[0]}; rename one of them"
            if not (mask or fault) and self._given:
                fault = self._missing(photo)
            self.samples.append(Sample(above + stem, photo, mask, fault))
        return used, masked

    def places_read(self) -> dict[Path, set[str]]:
        """The files and folders that masks came from, and those over them, by their own folder."""
        found = defaultdict(set)
        used = [path for path, masks in self._folders.items() if masks.taken_by]
        pictures = (s.mask.entry.other_files for s in self.samples if s.mask and s.mask.entry)
        homes = {files[0].parent for files in pictures if files}
        for path in (*used, *self._collections, *homes):
            for each in (path.absolute(), *path.absolute().parents):
                found[each.parent].add(each.name)
        return found

    def unused_masks(self) -> Iterator[tuple[Path, list[str], list[str]]]:
        for path, masks in self._folders.items():
            if masks.taken_by:
                yield path, [n for n in masks.folder.files if n not in masks.taken_by], []

    def _mask_folders(self, photos: Path) -> list[tuple[_Masks, bool]]:
        given = self._given
        found = self._places.given_folders(given, photos) if given else self._places.folders(photos)
        for path, _ in found:
            if path not in self._folders:
                self._folders[path] = _Masks(MaskFolder(path))
        return [(self._folders[path], is_sure) for path, is_sure in found]

    def _in_folders(
        self, photo: Path, places: list[tuple[_Masks, bool]]
    ) -> tuple[MaskSource | None, str | None]:
        for masks, is_sure in places:
            folder = masks.folder
            for name in (
                folder.candidates(photo.name) if is_sure else masks_among_others(folder, photo.name)
            ):
                path = folder.path / name
                if name == photo.name and same_file(path, photo):
                    continue
                first = masks.taken_by.setdefault(name, len(self.samples))
                return MaskSource(path, self.options), self._shared(first, photo, path)
        return None, None

    def _collections_for(self, photos: Path) -> list[list[Path]]:
        given = self._given
        return (
            [[given]] if given and not given.is_dir() else self._places.collections(photos, given)
        )

    def _collection(self, path: Path) -> Collection:
        if path not in self._collections:
            self._collections[path] = open_collection(path, self.options), current_digest(path)
        return self._collections[path][0]

    def _in_collections(
        self, photo: Path, ranks: list[list[Path]]
    ) -> tuple[MaskSource | None, str | None]:
        found = []
        for paths in ranks:
            for path in paths:
                collection = self._collection(path)
                try:
                    if match := collection.find(photo):
                        found.append((path, *match))
                except InputError as error:
                    return None, f"{path}: {error}"
            if found:
                break
        if len(found) != 1:
            both = " and ".join(str(path) for path, *_ in found[:2])
            return None, f"{photo}: is in both {both}; choose one with `masks=`" if found else None
        [(path, entry, fit)] = found
        rival, rivals_fit = self._entries.setdefault(id(entry), (len(self.samples), fit))
        if fit < rivals_fit:
            return None, None
        if fit > rivals_fit:
            loser = self.samples[rival]
            fault = (
                self._missing(loser.require_photo())
                if self._given and not loser.fault
                else loser.fault
            )
            self.samples[rival] = replace(loser, mask=None, fault=fault)
            rival, _ = self._entries[id(entry)] = len(self.samples), fit
        source = MaskSource(path, self.options, entry, self._collections[path][1])
        return source, self._shared(rival, photo, path)

    def _shared(self, first: int, photo: Path, mask: Path) -> str | None:
        """Photos in two subfolders may have one name. A mask cannot be for both."""
        if first == len(self.samples):
            return None
        other = self.samples[first]
        cause = f"and {mask} does not say which it is for"
        self.samples[first] = replace(other, fault=f"{other.photo}: is named like {photo}, {cause}")
        return f"{photo}: is named like {other.photo}, {cause}"

    def _missing(self, photo: Path) -> str:
        if self._given in self._collections:
            return f"{self._given}: {self._collections[self._given][0].lacks(photo)}"
        return f"{photo}: has no mask in {self._given}"
