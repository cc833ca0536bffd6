"""Finds the files and rows that hold each image's labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from bownership.core import ownership_file
from bownership.datasets.layout import DataFolder
from bownership.datasets.samples import Sample, list_samples
from bownership.datasets.tables import NOT_LABELS, read_owners, read_scenes
from bownership.errors import InputError, warn_unused
from bownership.files.label_signs import holds_labels
from bownership.files.paths import name_key, visible_entries


class LabelFiles:
    """The label files of one data folder, by the names of its images."""

    def __init__(self, layout: DataFolder, images: Iterable[str]) -> None:
        self.names = {name_key(name) for name in images}
        self.truth_maps: dict[str, list[Path]] = defaultdict(list)
        self.annotations: dict[str, list[Path]] = defaultdict(list)
        self.strays: list[Path] = []  # that match no image
        for path in visible_entries(layout.truth):
            if path.suffix.lower() == ".png":
                self._file(self.truth_maps, path, path.stem.rpartition("-")[0], path.stem)
        for path in visible_entries(layout.annotations):
            if path.suffix.lower() == ".json":
                short = path.stem.removesuffix(Path(ownership_file.DEFAULT_ENDING).stem)
                self._file(self.annotations, path, path.stem, short)

    def _file(self, by_name: dict[str, list[Path]], path: Path, *names: str) -> None:
        name = next((key for key in map(name_key, names) if key in self.names), None)
        (self.strays if name is None else by_name[name]).append(path)


def list_labelled(
    folder: Path, masks: Path | None = None, owners: Path | None = None, annotator: int = 1
) -> list[Sample]:
    """The samples that have labels: in `truth/`, in `annotations/`, or in `owners.csv`."""
    samples = attach_labels(list_samples(folder, masks, annotator), folder, owners)
    labelled = [sample for sample in samples if sample.has_labels]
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
        return replace(
            sample,
            truth_maps=tuple(files.truth_maps.get(name, ())),
            annotations=tuple(files.annotations.get(name, ())),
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

    @classmethod
    def of(
        cls,
        folders: str | Path | Sequence[str | Path],
        masks: str | Path | None = None,
        owners: str | Path | None = None,
    ) -> "LabelledFolders":
        masks, owners = (Path(path) if path else None for path in (masks, owners))
        paths = map(Path, [folders] if isinstance(folders, str | Path) else folders)
        return cls({folder: list_labelled(folder, masks, owners) for folder in paths}, owners)

    def files(self) -> Iterator[Path | None]:
        for folder, samples in self.samples.items():
            yield from (self.owners or DataFolder(folder).owners, DataFolder(folder).scenes)
            yield from (file for sample in samples for file in sample.files())
