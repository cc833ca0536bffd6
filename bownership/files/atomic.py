"""Writes a file in one step, so that a failure leaves the old one as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bownership.errors import OutputError
from bownership.files.paths import same_file

_PARTIAL = ".partial"


@contextmanager
def writing(path: Path, durable: bool = False) -> Iterator[IO[bytes]]:
    """Replace `path` in one step when the block ends well. `durable` also survives a power cut."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/null, which must not be replaced
            with path.open("wb") as device:
                yield device
        else:
            with _replacing(path.resolve() if path.is_symlink() else path, durable) as file:
                yield file
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror or error})") from error


@contextmanager
def _replacing(path: Path, durable: bool) -> Iterator[IO[bytes]]:
    partial = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}{_PARTIAL}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("x+b") as file:
            with suppress(OSError):  # a private file stays private
                partial.chmod(path.stat().st_mode)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes, durable: bool = False) -> None:
    with writing(path, durable) as file:
        file.write(content)


def write_new(files: dict[Path, bytes]) -> None:
    """Write all of the files, or none if one of them exists with other content."""
    for path, content in files.items():
        if path.is_file() and path.read_bytes() != content:
            raise OutputError(f"{path}: exists with other content; choose another output folder")
    for path, content in files.items():
        if not path.is_file():
            write_bytes(path, content)


def remove_partial_files(folder: Path) -> None:
    """Delete what a killed run left half written."""
    for path in folder.glob(f".*{_PARTIAL}"):
        path.unlink(missing_ok=True)


def refuse_to_overwrite(output: Path, *inputs: Path | None) -> None:
    if any(same_file(output, path) for path in inputs):
        raise OutputError(f"{output}: is an input of this command; choose another output")
