"""Labels one of the sample photos."""

from pathlib import Path

from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.datasets.layout import DataFolder
from bownership.datasets.writing import COPY
from bownership.files.outputs import Guard, Rule
from bownership.models.loading import load_model
from bownership.pipeline.label_one import label_to_files

SHOWN = "coffee"
PRACTICE = "practice"  # a subfolder with the same photos, for trying `annotate`


def samples_folder() -> Path:
    """A wheel carries the samples inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[1]
    return package / "samples" if (package / "samples").is_dir() else package.parent / "annotations"


def _unlabelled(samples: DataFolder, practice: DataFolder) -> dict[Path, bytes]:
    """One photo has no mask either, so that there are regions to mend."""
    photos = {practice.images / path.name: path for path in samples.images.iterdir()}
    masks = {practice.masks / p.name: p for p in samples.masks.iterdir() if p.stem != "camera"}
    return {copy: path.read_bytes() for copy, path in (photos | masks).items()}


def run_demo(folder: Path, rule: Rule) -> tuple[Ownership, list[Path]]:
    """Copy the samples to `folder`, and label one. Returns the result and its files."""
    samples, copy = DataFolder(samples_folder()), DataFolder(folder)
    files = {folder / p.relative_to(samples.root): p.read_bytes() for p in samples.root.glob("*/*")}
    # The user may have corrected the labels since an earlier run.
    new = {p: c for p, c in files.items() if p.parent != copy.annotations or not p.exists()}
    Guard(rule).put(new | _unlabelled(samples, DataFolder(folder / PRACTICE)), COPY)
    return label_to_files(
        copy.photo(SHOWN, ".jpg"),
        copy.mask(SHOWN),
        folder,
        folder / f"{SHOWN}.overlay.png",
        load_model(),
        rule,
        names=ownership_file.load(samples.annotation(SHOWN)).names,
    )
