"""One image's annotation and edited mask on disk. No change loses anything that a person wrote."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec import Raw

from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.datasets.writing import COPY
from bownership.errors import OutputError
from bownership.files.digests import digest_of
from bownership.files.outputs import Guard, Rule, remove_file
from bownership.files.reading import reading


class Snapshot(NamedTuple):
    """The bytes of both files. A missing one has none."""

    annotation: bytes
    mask: bytes

    def digest(self) -> str:
        return "-".join(map(digest_of, self))


@dataclass(frozen=True)
class SavedFiles:
    """Before a change, the caller checks that they are still what the page shows."""

    annotation: Path
    mask: Path

    def snapshot(self) -> Snapshot:
        return Snapshot(_content(self.annotation), _content(self.mask))

    def load(self) -> Ownership | None:
        return ownership_file.load(self.annotation) if self.annotation.exists() else None

    def save(self, result: Ownership, points: list[Raw], mask: bytes | None = None) -> None:
        """A `mask` of None leaves that file as it is, and an empty one removes it."""
        path = self.annotation
        if path.exists() and not ownership_file.is_as_written(path):
            _keep_copy(path)  # its exact points, and any fields of the user's own
        output = Guard(Rule.FORCE).claim(path, *ownership_file.kind_of(result))
        content, before = ownership_file.encode(result, path.parent, points), None
        if mask is not None:
            before = _content(self.mask)
            _put(self.mask, mask)
        try:
            output.write(content, durable=True)
        except OutputError:
            if before is not None:
                _put(self.mask, before)
            raise

    def restore(self, snapshot: Snapshot) -> None:
        _put(self.mask, snapshot.mask)
        _put(self.annotation, snapshot.annotation)

    def set_aside(self) -> None:
        """Keep the annotation under another name."""
        if self.annotation.exists():
            _keep_copy(self.annotation)
            _put(self.annotation, b"")

    def keep_mask(self) -> None:
        """Before the edits are dropped, since undo does not outlast the server."""
        _keep_copy(self.mask)


def _content(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with reading(path, "file", may_be_empty=True):
        return path.read_bytes()


def _put(path: Path, content: bytes) -> None:
    if not content:
        remove_file(path)
    elif content != _content(path):
        Guard(Rule.FORCE).claim(path, COPY).write(content, durable=True)


def _keep_copy(path: Path) -> None:
    content = _content(path)
    names = (path.with_name(f"{path.name}.old{number}") for number in count(1))
    _put(next(n for n in names if not n.exists() or _content(n) == content), content)
