"""Tells whether a file has changed."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from bownership.files.reading import reading


def file_digest(path: Path) -> str:
    with reading(path, "file", may_be_empty=True), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def digest_of(content: bytes) -> str:
    """As `file_digest` would give for a file that holds it."""
    return hashlib.sha256(content).hexdigest()[:16]


def versions(paths: Iterable[Path | None]) -> list[tuple[int, ...]]:
    """Changes when one of the files does, comes or goes. None of them is read."""
    return [_version(path) for path in paths if path]


def _version(path: Path) -> tuple[int, ...]:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    return ()


def current_digest(path: Path) -> str:
    """`file_digest` for a large file that is asked about often: read again only once it changes."""
    return _digest_at(path, *_version(path))


@lru_cache(8)
def _digest_at(path: Path, *version: int) -> str:
    return file_digest(path)
