"""Where the masks for a folder of photos may lie: in other folders, or in one file for many."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bownership.datasets import folder_names
from bownership.errors import InputError
from bownership.files.paths import folder_contents
from bownership.files.seal import read_seal
from bownership.masks.folders import split_name
from bownership.masks.format import starts_like
from bownership.masks.table import looks_like_mask

_LEVELS_ABOVE = 3  # as from JPEGImages/480p/bear
_MOST_COLLECTIONS = 50  # in one folder. More files than this are one for each image
_NO_OUTLINES = re.compile("captions|keypoints|image_info")
_FOR_ONE_IMAGE = rb'^\s*\{\s*"image"\s*:|"(shapes|imageData|instance_ids|imgWidth|imgHeight)"\s*:'


class MaskPlaces:
    """Looks inside `root`, and beside it where the folders' names say that they belong together."""

    def __init__(self, root: Path) -> None:
        self._root, self._is_relative = _absolute(root), not root.is_absolute()
        self._subfolders: dict[Path, tuple[set[str], list[str], list[str]]] = {}
        self._files: dict[Path, list[Path]] = {}

    def folders(self, photos: Path) -> list[tuple[Path, bool]]:
        """Best first, each with whether all in it is a mask. They mirror the photos' subfolders."""
        found = []
        for level, below in self._levels(photos):
            is_inside = level.is_relative_to(self._root)
            homes = [(level, name) for name in self._listed(level)[1] if is_inside]
            names, masks, others = self._listed(level.parent)
            beside = [name for name in folder_names.for_masks_of(level.name) if name in names]
            is_alone = is_inside and level != self._root and others == [level.name]
            beside += masks * (is_alone or folder_names.is_for_photos(level.name))
            homes += [(level.parent, name) for name in beside]
            found += [
                (home / name / below, folder_names.holds_only_masks(name)) for home, name in homes
            ]
        return [
            (self._as_given(path), is_sure)
            for path, is_sure in dict(found).items()
            if path.is_dir()
        ]

    def given_folders(self, masks: Path, photos: Path) -> list[tuple[Path, bool]]:
        """Those in a folder that the user named, which may start higher or lower than `root`."""
        tails = [below for _, below in self._levels(photos)][::-1]
        return [(masks / tail, True) for tail in tails if (masks / tail).is_dir()]

    def collections(self, photos: Path, masks: Path | None = None) -> list[list[Path]]:
        """The files that may describe these photos, in ranks. The likeliest rank is first."""
        own = {
            level.name.casefold()
            for level, _ in self._levels(photos)
            if level.is_relative_to(self._root)
        }
        own -= {name for name in own if folder_names.is_for_photos(name)}
        found = self._files_in(masks) if masks else list(self._near(photos, own))
        beside = self._listed(_absolute(photos).parent)[2]
        others = {name.casefold() for name in beside} - own
        found = [path for path in found if _mentions(path, own) or not _mentions(path, others)]
        if any(_mentions(path, own) and not read_seal(path) for path in found):
            # The others may be for another split, which uses the same names.
            here = _absolute(photos)
            found = [p for p in found if _mentions(p, own) or _absolute(p).parent == here]
        rank = {path: _rank(path, own) for path in found}
        return [
            [path if masks else self._as_given(path) for path in rank if rank[path] == each]
            for each in sorted(set(rank.values()))
        ]

    def _near(self, photos: Path, own: set[str]) -> Iterator[Path]:
        is_beside_photos = False
        for level, _ in self._levels(photos):
            is_inside = level.is_relative_to(self._root)
            nested = [level / n for n in self._listed(level)[1] if n.casefold() == "annotations"]
            if is_inside or is_beside_photos or level == self._root.parent:
                for path in (each for home in (level, *nested) for each in self._files_in(home)):
                    is_usual = "annotations" in (path.stem, path.parent.name.casefold())
                    is_named = _mentions(path, own) and (is_usual or not read_seal(path))
                    if is_inside or is_named or (is_beside_photos and is_usual):
                        yield path
            is_beside_photos = folder_names.is_for_photos(level.name)

    def _files_in(self, folder: Path) -> list[Path]:
        if folder not in self._files:
            self._files[folder] = []
            with suppress(InputError):
                files = folder_contents(folder)[0]
                named = [split_name(name) for name in files]
                shared = {stem for stem, ending in named if ending not in (".json", ".xml")}
                found = [
                    name
                    for name, (stem, ending) in zip(files, named, strict=True)
                    if ending in (".json", ".xml") and stem not in shared
                ]
                if len(found) > _MOST_COLLECTIONS:
                    found = [
                        name for name in found if re.search("annotations|coco|instances", name)
                    ]
                paths = [folder / name for name in found[:_MOST_COLLECTIONS]]
                self._files[folder] = list(filter(_describes_many, paths))
        return self._files[folder]

    def _levels(self, photos: Path) -> Iterator[tuple[Path, Path]]:
        """The folder and those over it, each with the way down from there."""
        here = _absolute(photos)
        count = len(here.parts) - len(self._root.parts) + _LEVELS_ABOVE
        return ((level, here.relative_to(level)) for level in [here, *here.parents][: count + 1])

    def _listed(self, folder: Path) -> tuple[set[str], list[str], list[str]]:
        """All its subfolders, those for masks, and those that may have photos."""
        if folder not in self._subfolders:
            names: list[str] = []
            with suppress(InputError):  # a folder over the user's own may be closed to them
                names = folder_contents(folder)[1]
            masks, photos = folder_names.for_masks(names), folder_names.with_photos(names)
            self._subfolders[folder] = set(names), masks, photos
        return self._subfolders[folder]

    def _as_given(self, path: Path) -> Path:
        return Path(os.path.relpath(path)) if self._is_relative else path


def _absolute(path: Path) -> Path:
    """Links stay, since data sets are often put together from them."""
    return Path(os.path.normpath(path.absolute()))


def _mentions(path: Path, words: set[str]) -> bool:
    return not words.isdisjoint([path.stem.casefold(), *re.split(r"[\W_]+", path.stem.casefold())])


def _rank(path: Path, own: set[str]) -> tuple[bool, ...]:
    """Lower is likelier. Our export repeats its source, unless it has taken that one's place."""
    is_own, has_instances = _mentions(path, own), _mentions(path, {"instances"})
    is_export = bool(read_seal(path))
    return is_export and not (is_own and has_instances), not is_own, not has_instances, is_export


def _describes_many(path: Path) -> bool:
    if _NO_OUTLINES.search(path.name) or not looks_like_mask(path):
        return False
    return not starts_like(path, _FOR_ONE_IMAGE)
