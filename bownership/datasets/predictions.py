"""A folder of anyone's predictions, by the names of the images that they are for."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bownership.core.ownership_file import DEFAULT_ENDING
from bownership.core.reading import counted
from bownership.datasets.edge_files import EDGE_ENDINGS
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.listing import some_of
from bownership.datasets.samples import Sample
from bownership.datasets.tables import ImageNames
from bownership.errors import InputError
from bownership.files.paths import files_under
from bownership.masks.folders import split_name


@dataclass(frozen=True)
class PredictionFolder:
    by_image: dict[str, Path]
    has_edges: bool  # and not ownership files
    notes: list[str]

    @classmethod
    def of(cls, folder: Path, data: LabelledFolders) -> PredictionFolder:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder of predictions")
        names = Counter(sample.name for samples in data.samples.values() for sample in samples)
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError(
                f"{folder}: two data folders have an image {twice[0]}; score each alone"
            )
        known, found = ImageNames(names), dict[str, Path]()
        for file in files_under(folder):
            stem, ending = split_name(file)
            name = known.find(
                file.removesuffix(DEFAULT_ENDING) if file.endswith(DEFAULT_ENDING) else stem
            )
            if name and ending in (".json", *EDGE_ENDINGS):
                if name in found:
                    raise InputError(f"{folder / file}: is for the same image as {found[name]}")
                found[name] = folder / file
        kinds = {path.suffix.lower() in EDGE_ENDINGS for path in found.values()}
        if len(kinds) != 1:
            cause = (
                "both ownership files and edge maps" if kinds else "no NAME.json, .npz, .h5 or .mat"
            )
            raise InputError(f"{folder}: has {cause} for the labelled images, such as {min(names)}")
        missing = [name for name in names if name not in found]
        heading = (
            f"{folder} has nothing for {counted(len(missing), 'image')}, counted as all missed"
        )
        return cls(found, kinds.pop(), some_of(heading, missing))

    def file_for(self, sample: Sample) -> Path | None:
        return self.by_image.get(sample.name)

    def files(self) -> list[Path | None]:
        return list(self.by_image.values())
