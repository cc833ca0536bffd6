"""Lists the images of a data folder, or of a plain folder of photos, with all their files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.datasets import tables
from bownership.errors import InputError
from bownership.files.atomic import write_new
from bownership.files.digests import current_digest
from bownership.files.images import IMAGE_SUFFIXES
from bownership.files.paths import name_key, same_file, visible_entries
from bownership.files.reading import reading
from bownership.masks.fitting import read_image
from bownership.masks.label_image import encode_mask
from bownership.masks.sources import MASK_ENDINGS, MaskFolder, MaskSource, open_collection


@dataclass(frozen=True, slots=True)
class Sample:
    """One image's files. It holds no pixels, and can be sent to a worker."""

    name: str
    photo: Path | None
    mask: MaskSource | None
    fault: str | None = None  # why it cannot be used, found while listing
    truth_maps: tuple[Path, ...] = ()
    annotation: Path | None = None
    owner_rows: Sequence[tables.OwnerRow] = ()
    scene: str | None = None

    @property
    def has_labels(self) -> bool:
        return bool(self.truth_maps or self.annotation or self.owner_rows)

    def require_photo(self) -> Path:
        if self.fault or self.photo is None:
            raise InputError(self.fault or f"{self.name}: has no photo")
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
            raise InputError(self.fault or f"{self.photo}: has no mask")
        return read_image(self.photo, self.mask)


def list_samples(folder: Path, masks: Path | None = None, annotator: int = 1) -> list[Sample]:
    """Pair photos with masks. `masks` is a folder, or a COCO or CVAT file, in place of `masks/`."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    photo_folder = folder / "images" if (folder / "images").is_dir() else folder
    photos = _photos(photo_folder)
    if masks is not None and not masks.is_dir():
        samples = _match_collection(photos, masks)
    else:
        beside = None if masks else MaskFolder(photo_folder)
        samples = _match_folder(photos, masks or folder / "masks", beside, annotator)
    if not samples:
        raise InputError(f"{folder}: has no photos, and no masks/ folder with masks")
    return samples


def list_labelled(
    folder: Path, masks: Path | None = None, owners: Path | None = None, annotator: int = 1
) -> list[Sample]:
    """The samples that have labels: in `truth/`, in `annotations/`, or in `owners.csv`."""
    samples = attach_labels(list_samples(folder, masks, annotator), folder, owners)
    labelled = [sample for sample in samples if sample.has_labels]
    if not labelled:
        raise InputError(f"{folder}: has no labels in truth/, annotations/ or owners.csv")
    return labelled


def attach_labels(samples: list[Sample], folder: Path, owners: Path | None = None) -> list[Sample]:
    names = {name_key(sample.name) for sample in samples}
    truths = defaultdict(list)
    for path in visible_entries(folder / "truth"):
        if path.suffix.lower() == ".png":
            stem = name_key(path.stem)
            name = stem.rpartition("-")[0]
            truths[name if name in names else stem].append(path)
    files = visible_entries(folder / "annotations")
    annotations = {name_key(p.stem): p for p in files if p.suffix.lower() == ".json"}
    if owners is None and (folder / "owners.csv").exists():
        owners = folder / "owners.csv"
    rows = tables.read_owners(owners, names) if owners else {}
    scenes = (
        tables.read_scenes(folder / "scenes.csv", names) if (folder / "scenes.csv").exists() else {}
    )

    def with_labels(sample: Sample, name: str) -> Sample:
        return replace(
            sample,
            truth_maps=tuple(truths[name]),
            annotation=annotations.get(name),
            owner_rows=rows.get(name, []),
            scene=scenes.get(name),
        )

    return [with_labels(sample, name_key(sample.name)) for sample in samples]


def write_sample(
    folder: Path, name: str, photo: Path | None, mask: Array, truths: list[Array]
) -> None:
    """Add one image to a data folder. It never replaces a file that has other content."""
    files = {f"masks/{name}.png": encode_mask(mask)}
    files |= {f"truth/{name}-{k}.png": encode_mask(truth) for k, truth in enumerate(truths, 1)}
    if photo:
        with reading(photo, "photo"):
            files[f"images/{name}{photo.suffix}"] = photo.read_bytes()
    write_new({folder / place: content for place, content in files.items()})


def _photos(folder: Path) -> dict[str, list[Path]]:
    """Image files by name, without those that are plainly another one's mask or overlay."""
    by_name = defaultdict(list)
    for path in visible_entries(folder):
        if path.suffix.lower() in IMAGE_SUFFIXES:
            by_name[path.stem].append(path)
    derived = {name + ending for name in by_name for ending in (*MASK_ENDINGS, ".overlay")} & set(
        by_name
    )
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
