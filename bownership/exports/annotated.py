"""What COCO and CVAT need of one result, and how results find their place in the user's file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bownership.core.reading import counted
from bownership.errors import InputError
from bownership.exports.subject import Subject
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.masks.collection import Collection
from bownership.masks.edited import Edits
from bownership.masks.format import Entry

UNNAMED = "object"


@dataclass(frozen=True)
class Annotated:
    file: Path | None  # the ownership file
    photo: Path
    has_photo_file: bool
    size: Size
    image_id: int | str | None
    annotator: int
    own_file: Path | None  # the mask's, where that is in the format being written
    layers: dict[int, int]  # for each instance. 1 is the front
    claims: list[tuple[int, int]]
    shapes: list[tuple[int, str, Any]]  # without `own_file`: each id, name and encoded pixels
    edits: Edits | None = None  # to the regions in `own_file`. They come with `shapes` too


def annotated(
    subject: Subject, is_own: Callable[[str], bool], encode: Callable[[Cutout, Size], Any]
) -> Annotated:
    """`is_own` says whether a kind of mask is in the format being written."""
    result, size, edits = subject.result, subject.size, subject.edits
    kind = edits.original.kind if edits else subject.reading.kind
    own_file = subject.original_file if is_own(kind) else None
    source = edits.original if edits else result.source
    shapes = [
        (region, result.names.get(region, UNNAMED), encode(cutout, size))
        for region, cutout in (() if own_file and not edits else subject.drawn_instances())
    ]
    background = result.background
    planes = [kept for plane in subject.planes if (kept := set(plane) - background)]
    planes = planes or [set(subject.instances)]
    return Annotated(
        subject.file,
        subject.photo_name,
        subject.photo_file is not None,
        size,
        source.image_id,
        source.annotator,
        own_file,
        {region: layer for layer, plane in enumerate(planes, 1) for region in plane},
        [claim for pair in subject.occlusions for claim in pair.claims],
        shapes,
        edits,
    )


def own_files(parts: Sequence[Annotated]) -> list[Path]:
    return list(dict.fromkeys(part.own_file for part in parts if part.own_file))


def several_files(files: Sequence[Path]) -> InputError:
    return InputError(
        f"the results are from {len(files)} annotation files, such as {files[0]} and {files[1]}, "
        "which cannot come back as one; export the subfolder of each, or choose one with `mask=`"
    )


def strangers(parts: Sequence[Annotated]) -> int:
    """How many have no place in the copy of the user's own file."""
    return sum(not part.own_file for part in parts) if len(own_files(parts)) == 1 else 0


def placed(
    parts: Sequence[Annotated], entries: list[Entry], notes: list[str]
) -> Iterator[tuple[Annotated, Any]]:
    """Each result that is from the file of these entries, with its records there."""
    collection, taken = Collection(entries), dict[int, Annotated]()
    for part in parts:
        if part.own_file:
            entry = collection.entry_for(part.photo if part.has_photo_file else None)
            if (other := taken.setdefault(id(entry), part)) is not part:
                raise InputError(f"has one image for both {other.file} and {part.file}")
            yield part, entry.records
    if left_out := strangers(parts):
        notes.append(f"Left out {counted(left_out, 'result')} from other masks.")
    if edited := sum(bool(part.edits) for part in taken.values()):
        notes.append(f"Put in the edited regions of {counted(edited, 'image')}.")
    if untouched := len(entries) - len(taken):
        notes.append(f"Left {counted(untouched, 'image')} unchanged, for want of a result.")
