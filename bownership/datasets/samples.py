"""Lists the images of a data folder, or of a plain folder of photos, with their masks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bownership.core.image import SegmentedImage
from bownership.datasets.layout import DataFolder
from bownership.datasets.tables import OwnerRow
from bownership.errors import InputError
from bownership.files.digests import current_digest
from bownership.files.images import IMAGE_SUFFIXES
from bownership.files.paths import same_file, visible_entries
from bownership.files.reading import reading
from bownership.masks.fitting import read_image
from bownership.masks.sources import MASK_ENDINGS, MaskFolder, MaskSource, open_collection


@dataclass(frozen=True, slots=True)
class Sample:
    """One image's files. It holds no pixels, and can be sent to a worker."""

    name: str
    photo: Path | None
    mask: MaskSource | None
    fault: str | None = None  # why it cannot be used, found while listing
    truth_maps: tuple[Path, ...] = ()
    annotations: tuple[Path, ...] = ()  # ownership files: NAME.json, then NAME.ownership.json
    owner_rows: Sequence[OwnerRow] = ()
    scene: str | None = None

    @property
    def has_labels(self) -> bool:
        return bool(self.truth_maps or self.annotations or self.owner_rows)

    def files(self) -> list[Path | None]:
        return [
            self.photo,
            *(self.mask.files() if self.mask else ()),
            *self.truth_maps,
            *self.annotations,
        ]

    def require_photo(self) -> Path:
        if self.fault or self.photo is None:
            raise self._error(f"{self.name}: has no photo")
        return self.photo

    def with_mask(self, path: Path) -> "Sample":
        return replace(self, mask=MaskSource(path))

    def with_fresh_entry(self) -> "Sample":
        """The same image, after its COCO or CVAT file may have changed."""
        if (
            self.mask is None
            or self.photo is None
            or (digest := current_digest(self.mask.path)) == self.mask.collection_digest
        ):
            return self
        with reading(self.mask.path, "annotation file"):
            entry = open_collection(self.mask.path).entry_for(self.photo)
        return replace(self, mask=replace(self.mask, entry=entry, collection_digest=digest))

    def read(self) -> SegmentedImage:
        if self.fault or self.mask is None:
            raise self._error(f"{self.photo}: has no mask")
        return read_image(self.photo, self.mask)

    def _error(self, otherwise: str) -> InputError:
        error = InputError(self.fault or otherwise)
        error.names_file = True
        return error


def list_samples(folder: Path, masks: Path | None = None, annotator: int = 1) -> list[Sample]:
    """Pair photos with masks. `masks` is a folder, or a COCO or CVAT file, in place of `masks/`."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    layout = DataFolder(folder)
    photos = _photos(layout.photos)
    if masks is not None and not masks.is_dir():
        samples = _match_collection(photos, masks)
    else:
        beside = None if masks else MaskFolder(layout.photos)
        samples = _match_folder(photos, masks or layout.masks, beside, annotator)
    if not samples:
        raise InputError(f"{folder}: has no photos, and no masks/ folder with masks")
    return samples


def _photos(folder: Path) -> dict[str, list[Path]]:
    """Image files by name, without those that are plainly another one's mask or overlay."""
    by_name = defaultdict(list)
    for path in visible_entries(folder):
        if path.suffix.lower() in IMAGE_SUFFIXES:
            by_name[path.stem].append(path)
    derived = {
        name + ending for name in by_name for ending in (*MASK_ENDINGS, ".overlay", ".edges")
    } & set(by_name)
    return {name: paths for name, paths in by_name.items() if name not in derived}


def _match_collection(photos: dict[str, list[Path]], path: Path) -> list[Sample]:
    collection, digest = open_collection(path), current_digest(path)
    samples = []
    for name, paths in photos.items():
        try:
            source = MaskSource(path, 1, collection.entry_for(paths[0]), digest)
            samples.append(Sample(name, paths[0], source, _name_clash(paths)))
        except InputError as error:
            samples.append(Sample(name, paths[0], None, f"{path}: {error}"))
    return samples


def _match_folder(
    photos: dict[str, list[Path]], folder: Path, beside: MaskFolder | None, annotator: int
) -> list[Sample]:
    """`beside` is the photos' own folder. Without it, a photo that `folder` lacks is a fault."""
    masks = MaskFolder(folder)
    if not photos:
        found = masks.by_name.items()
        return [
            Sample(name, None, MaskSource(paths[0], annotator)) for name, paths in sorted(found)
        ]
    samples = []
    for name, paths in photos.items():
        photo = min(paths, key=lambda path: path.suffix.lower() not in (".jpg", ".jpeg"))
        mask = masks.find(photo) or (beside.find_beside(photo) if beside else None)
        fault = _name_clash([p for p in paths if len(paths) > 1 and not same_file(p, mask)])
        if mask is None and beside is None:
            fault = f"{photo}: has no mask in {folder}"
        samples.append(Sample(name, photo, MaskSource(mask, annotator) if mask else None, fault))
    return samples


def _name_clash(paths: list[Path]) -> str | None:
    if len(paths) < 2:
        return None
    return f"{paths[0]}: has the same name as {paths[1].name}; rename one of them"
