"""What every importer gives."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bownership.datasets.writing import NewSample
from bownership.errors import InputError


@dataclass(frozen=True)
class ImportPlan:
    source: Path  # for messages
    readers: Sequence[Callable[[], NewSample]]  # one for each image
    left_out: int  # have labels but no photo, or a photo but no labels


def files_by_ending(
    sources: Sequence[Path], needed: Sequence[Sequence[str]]
) -> dict[str, list[Path]]:
    """All under the folders. There must be some with an ending from each group that is `needed`."""
    found, seen = defaultdict(list), set()
    for source in sources:
        if not source.is_dir():
            raise InputError(f"{source}: is not a folder; unpack any archive first")
        for path in sorted(source.rglob("[!.]*")):
            if (place := path.absolute()) not in seen:  # one source may lie in another
                seen.add(place)
                found[path.suffix.lower()].append(path)
    if missing := [" or ".join(group) for group in needed if not any(map(found.get, group))]:
        raise InputError(
            f"{sources[0]}: found no {' and no '.join(missing)} files; give their folders too"
        )
    return found
