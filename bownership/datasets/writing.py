"""Adds images to a data folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bownership.arrays import Array
from bownership.core.reading import Reading
from bownership.datasets.layout import DataFolder
from bownership.files.outputs import Guard, OutputKind, Rule
from bownership.files.reading import reading
from bownership.masks.png import encode_mask

# Users go on to edit these files, and to label on them, so only an identical one is "replaced".
COPY = OutputKind("copy", sealed=False)


@dataclass(frozen=True)
class NewSample:
    name: str
    photo: Path | None
    mask: Array
    truths: Sequence[Array]
    sources: Sequence[Path | None] = ()  # the files that it was made from
    reading: Reading | None = None


def write_sample(folder: Path, sample: NewSample, rule: Rule = Rule.OURS_ONLY) -> None:
    """All of its files or none."""
    layout, name = DataFolder(folder), sample.name
    files = {layout.mask(name): encode_mask(sample.mask)}
    files |= {layout.truth_map(name, k): encode_mask(t) for k, t in enumerate(sample.truths, 1)}
    if sample.photo:
        with reading(sample.photo, "photo"):
            files[layout.photo(name, sample.photo.suffix)] = sample.photo.read_bytes()
    Guard(rule, [sample.photo, *sample.sources]).put(files, COPY)
