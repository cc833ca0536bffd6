"""Where one photo's mask is: a file, a folder, or a part of a file."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions
from bownership.errors import InputError
from bownership.files.digests import current_digest, file_digest
from bownership.files.paths import same_file
from bownership.files.reading import reading
from bownership.masks import sam, yolo
from bownership.masks.collection import Collection
from bownership.masks.folders import MaskFolder
from bownership.masks.format import Entry, MaskFile
from bownership.masks.partition import MaskValue
from bownership.masks.table import format_of, formats_for

type MaskInput = str | Path | MaskValue
BACKGROUND = Entry(yolo.background)


@dataclass(frozen=True, slots=True)
class MaskSource:
    """Nothing is decoded until its entry is read."""

    path: Path
    options: MaskOptions = DEFAULT_OPTIONS
    entry: Entry | None = None  # its part of a file that describes many images
    collection_digest: str = ""

    def decoding(self) -> AbstractContextManager[None]:
        is_yolo = self.path.suffix.lower() in yolo.YOLO.endings
        return reading(self.path, "mask", may_be_empty=is_yolo)

    def entry_for(self, photo: Path | None) -> Entry:
        with self.decoding():
            found = self.entry or open_masks(MaskFile(self.path, self.options))
            return found.entry_for(photo) if isinstance(found, Collection) else found

    def files(self) -> tuple[Path, ...]:
        """Those that it is known to read, without opening any."""
        return (self.path, *(self.entry.other_files if self.entry else ()))

    def file_digest(self) -> str | None:
        """Of its main file, without parsing that. A folder has none."""
        return current_digest(self.path) if self.path.is_file() else None

    def digest(self) -> str:
        """Changes whenever the mask may have."""
        if self.entry:
            own = self.entry.other_files
        elif self.path.is_dir():
            own = self.entry_for(None).other_files
        else:
            own = (self.path, *formats_for(self.path)[0].companions(self.path))
        return f"{self.collection_digest}{self.options}" + "".join(map(file_digest, own))


class OpenMasks:
    """Keeps the last file of many images, so that it is not parsed again for each of them."""

    def __init__(self) -> None:
        self._last: dict[tuple[Path, MaskOptions], Collection] = {}

    def with_entry(self, source: MaskSource, photo: Path | None) -> MaskSource:
        key = source.path, source.options
        with source.decoding():
            found = source.entry or self._last.get(key) or open_masks(MaskFile(*key))
            if isinstance(found, Collection):
                self._last = {key: found}
                found = found.entry_for(photo)
        return replace(source, entry=found)


def locate_mask(
    path: Path, photo: Path | None, options: MaskOptions = DEFAULT_OPTIONS
) -> MaskSource:
    """The mask of one photo: a file, SAM's folder, or a folder that has a mask with its name."""
    if not path.is_dir():
        return MaskSource(path, options)
    if photo and not sam.has_table(path):
        for name in MaskFolder(path).candidates(photo.name):
            if not same_file(path / name, photo):
                return MaskSource(path / name, options)
    if options.mask_kind == "stack" or sam.is_folder_for(path, photo):
        return MaskSource(path, options, MaskSource(path, options).entry_for(photo))
    if photo and yolo.is_labels_folder(path):
        return MaskSource(path, options, BACKGROUND)
    raise InputError(
        f"{path}: has no mask for {photo.name if photo else 'the photo'}; "
        "if each of its PNGs is one object, set `mask_kind=` to stack"
    )


def open_masks(file: MaskFile) -> Entry | Collection:
    found = format_of(file).open(file)
    return found if isinstance(found, Entry) else Collection(found)


def open_collection(path: Path, options: MaskOptions) -> Collection:
    with reading(path, "annotation file"):
        found = open_masks(MaskFile(path, options))
        if not isinstance(found, Collection):
            raise InputError(
                "is one image's mask; a folder needs COCO, CVAT, Label Studio or a folder of masks"
            )
        return found
