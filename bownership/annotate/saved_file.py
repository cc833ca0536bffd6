"""One image's annotation on disk. No change to it loses anything that a person wrote."""

import hashlib
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.datasets.writing import COPY
from bownership.files.outputs import Guard, Rule


@dataclass(frozen=True)
class SavedFile:
    path: Path

    def load(self) -> Ownership | None:
        return ownership_file.load(self.path) if self.path.exists() else None

    def digest(self) -> str:
        return (
            hashlib.sha256(self.path.read_bytes()).hexdigest()[:16] if self.path.is_file() else ""
        )

    def save(self, result: Ownership) -> None:
        """The caller has checked that the file is still the one that the page shows."""
        if self.path.exists() and not ownership_file.is_as_written(self.path):
            self._keep_copy()  # its exact points, and any fields of the user's own
        output = Guard(Rule.FORCE).claim(self.path, *ownership_file.kind_of(result))
        output.write(ownership_file.encode(result, self.path.parent), durable=True)

    def set_aside(self) -> None:
        if self.path.exists():
            self._keep_copy()
            self.path.unlink()

    def _keep_copy(self) -> None:
        names = (self.path.with_name(f"{self.path.name}.old{number}") for number in count(1))
        output = Guard(Rule.OURS_ONLY).claim(next(n for n in names if not n.exists()), COPY)
        output.write(self.path.read_bytes(), durable=True)
