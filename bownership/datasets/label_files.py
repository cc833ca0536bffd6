"""Finds the files and rows that hold each image's labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from bownership.core import ownership_file
from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions, counted
from bownership.datasets.layout import DataFolder
from bownership.datasets.listing import list_folder, some_of, with_edited_masks
from bownership.datasets.samples import Sample
from bownership.datasets.tables import NOT_LABELS, read_owners, read_scenes
from bownership.errors import InputError, warn_unused
from bownership.files.label_signs import holds_labels
from bownership.files.paths import files_under, name_key
from bownership.masks.folders import split_name


class LabelFiles:
    """The label files of one data folder, by the names of its images."""

    def __init__(self, layout: DataFolder, images: Iterable[str]) -> None:
        self.names = {name_key(name) for name in images}
        self.truth_maps: dict[str, list[Path]] = defaultdict(list)
        self.annotations: dict[str, list[Path]] = defaultdict(list)
        self.strays: list[Path] = []  # that match no image
        for name in files_under(layout.truth):
            stem, ending = split_name(name)
            if ending == ".png":
                self._file(self.truth_maps, layout.truth / name, stem.rpartition("-")[0], stem)
        for name in files_under(layout.annotations):
            stem, ending = split_name(name)
            if ending == ".json":
                short = stem.removesuffix(Path(ownership_file.DEFAULT_ENDING).stem)
                self._file(self.annotations, layout.annotations / name, stem, short)

    def _file(self, by_name: dict[str, list[Path]], path: Path, *names: str) -> None:
        name = next((key for key in map(name_key, names) if key in self.names), None)
        (self.strays if name is None else by_name[name]).append(path)


def list_labelled(
    folder: Path, masks: Path | None = None, owners: Path | None = None
) -> list[Sample]:
    return _labelled(with_edited_masks(list_folder(folder, masks), folder).samples, folder, owners)


def _labelled(samples: list[Sample], folder: Path, owners: Path | None) -> list[Sample]:
    """Those that have labels: in `truth/`, in `annotations/`, or in `owners.csv`."""
    labelled = [sample for sample in attach_labels(samples, folder, owners) if sample.has_labels]
    if not labelled:
        raise InputError(
            f"{folder}: has no labels in truth/, annotations/ or owners.csv; {NOT_LABELS}"
        )
    return labelled


def attach_labels(samples: list[Sample], folder: Path, owners: Path | None = None) -> list[Sample]:
    layout = DataFolder(folder)
    files = LabelFiles(layout, (sample.name for sample in samples))
    for path in filter(_may_hold_owners, files.strays):
        warn_unused(f"{path}: is not used, since the folder has no image of that name")
    owners = owners or (layout.owners if layout.owners.exists() else None)
    rows = read_owners(owners, files.names) if owners else {}
    scenes = read_scenes(layout.scenes, files.names) if layout.scenes.exists() else {}

    def with_labels(sample: Sample, name: str) -> Sample:
        own = sample.unedited or sample.mask
        mask = own and own.path  # LabelMe's files may lie in annotations/ too
        return replace(
            sample,
            truth_maps=tuple(files.truth_maps.get(name, ())),
            annotations=tuple(p for p in files.annotations.get(name, ()) if p != mask),
            owner_rows=rows.get(name, []),
            scene=scenes.get(name),
        )

    return [with_labels(sample, name_key(sample.name)) for sample in samples]


def _may_hold_owners(path: Path) -> bool:
    """COCO keeps its masks in annotations/ too."""
    if path.suffix.lower() != ".json":
        return True
    with suppress(OSError), path.open("rb") as file:
        return b'"borders"' in file.read(1 << 20) and holds_labels(path)
    return True


@dataclass(frozen=True)
class LabelledFolders:
    """What `train` and `evaluate` read."""

    samples: dict[Path, list[Sample]]  # those that have labels, by folder
    owners: Path | None = None
    notes: Sequence[str] = ()  # on what is not used

    @classmethod
    def of(
        cls,
        folders: str | Path | Sequence[str | Path],
        masks: str | Path | None = None,
        owners: str | Path | None = None,
        options: MaskOptions = DEFAULT_OPTIONS,
    ) -> LabelledFolders:
        masks, owners = (Path(path) if path else None for path in (masks, owners))
        paths = map(Path, [folders] if isinstance(folders, str | Path) else folders)
        samples, notes = {}, []
        for folder in paths:
            listing = with_edited_masks(list_folder(folder, masks, options), folder)
            samples[folder] = _labelled(listing.samples, folder, owners)
            used = {sample.name for sample in samples[folder]}
            others = [sample.name for sample in listing.samples if sample.name not in used]
            notes += some_of(f"Left out {counted(len(others), 'image')} without labels", others)
            notes += listing.lines()
        return cls(samples, owners, notes)

    def files(self) -> Iterator[Path | None]:
        for folder, samples in self.samples.items():
            yield from (self.owners or DataFolder(folder).owners, DataFolder(folder).scenes)
            yield from (file for sample in samples for file in sample.files())
