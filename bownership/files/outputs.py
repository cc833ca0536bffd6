"""Decides what may be replaced. Every file that bownership writes goes through here.

A command replaces a file only if bownership wrote it, as the same kind of output, and it holds
nothing that a person added. It never replaces one of its own inputs.
"""

import os
import stat
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from bownership.errors import InputError, ModelError, OutputError
from bownership.files import atomic
from bownership.files.images import IMAGE_SUFFIXES
from bownership.files.label_signs import holds_labels
from bownership.files.paths import visible_entries
from bownership.files.seal import Holds, Seal, read_seal, sealed

# An output with one of these endings must be in that format.
_MEANINGFUL_ENDINGS = IMAGE_SUFFIXES | {
    *(".csv", ".docx", ".htm", ".html", ".json", ".tsv", ".xls", ".xlsx", ".xml", ".yaml", ".yml"),
    *(".eps", ".exr", ".heic", ".ora", ".pdf", ".psd", ".svg", ".svgz", ".xcf"),
    *(".h5", ".hdf5", ".mat", ".npy", ".npz", ".seg", ".zip"),
}


@dataclass(frozen=True)
class OutputKind:
    name: str
    endings: tuple[str, ...] = ()
    needs_ending: bool = False  # else any that does not contradict the format will do
    sealed: bool = True
    in_blanks: bool = False  # its seal, since it must equal the user's own file
    recognises: Callable[[Path], bool] | None = None  # an unedited one of ours, without a seal
    final: bool = False  # it is a person's work, so not even one of its own kind replaces it


class Rule(Enum):
    OURS_ONLY = auto()  # for the commands, and functions that do a command's work
    UNLESS_LABELS = auto()  # for `save` and `export`, which behave as Python functions do
    FORCE = auto()

    def unless(self, force: bool) -> Rule:
        return Rule.FORCE if force else self


class Guard:
    """Gives out the outputs of one run. Claim them all before the work starts."""

    def __init__(self, rule: Rule, inputs: Iterable[Path | None] = ()) -> None:
        self._rule, self._inputs = rule, [path for path in inputs if path]
        self._claimed: set[Path] = set()

    def claim(
        self, path: Path, kind: OutputKind, holds: Holds | None = None, used_by: Path | None = None
    ) -> Output:
        """`holds` says whose owners it will have. `used_by` has labels that need the old file."""
        refuse_inputs([path], self._inputs)
        if (place := Path(os.path.realpath(path))) in self._claimed:
            raise OutputError(f"{path}: is already the name of another output")
        self._claimed.add(place)
        output = Output(path, kind, holds, self._rule, used_by)
        _check_ending(path, kind)
        _check_folder(path)
        return output

    def put(
        self, files: Mapping[Path, bytes], kind: OutputKind, holds: Holds | None = None
    ) -> None:
        """Write all of the files or none. One that already has its content is left alone."""
        changed = [
            (self.claim(path, kind, holds), content)
            for path, content in files.items()
            if not _has_content(path, _as_stored(content, kind, holds))
        ]
        for output, content in changed:
            output.write(content)


class Output:
    """A path that may be written."""

    def __init__(
        self, path: Path, kind: OutputKind, holds: Holds | None, rule: Rule, used_by: Path | None
    ) -> None:
        self.path, self.ending = path, path.suffix.lower()
        self._kind, self._holds, self._rule, self._used_by = kind, holds, rule, used_by
        self._checked: tuple[int, int] | None = None
        self.is_ours = False  # it exists, as the same kind of output, and is as it was written
        self.stamp: str | None = None  # in its seal
        self._check()

    def write(
        self,
        content: bytes,
        *,
        stamp: str | None = None,
        durable: bool = False,
        private: bool = False,
    ) -> None:
        if _version(self.path) != self._checked:  # someone has written it during the work
            self._check()
        stored = _as_stored(content, self._kind, self._holds, stamp)
        atomic.write_atomically(self.path, stored, durable, private)
        self._checked = _version(self.path)

    def make_room(self) -> None:
        """For a database, which is changed in place: remove a file that is not one of ours."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self.path.is_file() and not self.is_ours:
                self.path.unlink()
        except OSError as error:
            raise OutputError(f"{self.path}: cannot be written ({error.strerror})") from error

    def _check(self) -> None:
        self._checked = _version(self.path)
        self.is_ours = bool(self._checked) and self._is_ours()
        if not self._checked or self._rule is Rule.FORCE or (self.is_ours and not self._used_by):
            return
        if self.is_ours:
            reason = f"has labels in {self._used_by}"
        elif holds_labels(self.path):
            reason = "holds a person's labels"
        elif self._rule is Rule.UNLESS_LABELS:
            return
        else:
            reason = f"is no {self._kind.name} from bownership, or has been edited since"
        raise OutputError(f"{self.path}: {reason}; choose another output, or use `force=True`")

    def _is_ours(self) -> bool:
        kind = self._kind
        if kind.sealed and not kind.final and (seal := read_seal(self.path)):
            self.stamp = seal.stamp
            # An export of labels may be brought up to date, but not replaced by guesses.
            return seal.kind == kind.name and seal.has_labels <= Seal("", self._holds).has_labels
        try:
            return bool(kind.recognises and kind.recognises(self.path))
        except InputError, ModelError:
            return False


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Compares files and not names, so a link or another spelling makes no difference."""
    existing = {identity: path for path in outputs if (identity := _identity(path))}
    for path in filter(None, inputs) if existing else ():
        if (identity := _identity(path)) in existing:
            raise OutputError(
                f"{existing[identity]}: is an input, which even `force=True` does not replace; "
                "choose another output"
            )


def prepare_folder(folder: Path) -> None:
    """Check a folder of outputs, and clear away what a killed run left in it."""
    if folder.is_file():
        raise OutputError(f"{folder}: is a file, and this output must be a folder")
    atomic.remove_partial_files(folder)


def refuse_file_name(folder: Path, kind: OutputKind) -> None:
    """Someone who names a new folder `layers.psd` expects a file."""
    if folder.suffix.lower() in _MEANINGFUL_ENDINGS and not folder.exists():
        raise OutputError(
            f"{folder}: will be a folder of {kind.endings[0]} files; name it without that ending"
        )


def remove_others(folder: Path, kind: OutputKind, kept: Container[Path]) -> None:
    """Delete what an earlier run wrote there as this kind, unless it has been edited."""
    for path in visible_entries(folder):
        if path not in kept and (seal := read_seal(path)) and seal.kind == kind.name:
            remove_file(path)


def remove_file(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"{path}: cannot be removed ({error.strerror})") from error


def _as_stored(
    content: bytes, kind: OutputKind, holds: Holds | None, stamp: str | None = None
) -> bytes:
    return (
        sealed(content, Seal(kind.name, holds, stamp), kind.in_blanks) if kind.sealed else content
    )


def _has_content(path: Path, content: bytes) -> bool:
    version = _version(path)
    with suppress(OSError):
        return version is not None and version[0] == len(content) and path.read_bytes() == content
    return False


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = path.stat()
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None


def _version(path: Path) -> tuple[int, int] | None:
    """The size and time. None where there is nothing to lose: no file, an empty one, or a pipe."""
    with suppress(OSError):
        status = path.stat()
        if stat.S_ISREG(status.st_mode) and status.st_size:
            return status.st_size, status.st_mtime_ns
    return None


def _check_ending(path: Path, kind: OutputKind) -> None:
    ending = path.suffix.lower()
    if (
        kind.endings
        and ending not in kind.endings
        and (kind.needs_ending or ending in _MEANINGFUL_ENDINGS)
    ):
        raise OutputError(
            f"{path}: name the {kind.name} with the ending {' or '.join(kind.endings)}"
        )


def _check_folder(path: Path) -> None:
    try:
        if path.is_dir():
            raise OutputError(f"{path}: cannot be written (it is a folder)")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        is_device = path.exists() and not path.is_file()
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror})") from error
    if not is_device and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise OutputError(
            f"{path}: cannot be written ({folder} is no folder that you can write to)"
        )
