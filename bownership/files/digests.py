"""Tells whether a file has changed."""

import hashlib
from functools import lru_cache
from pathlib import Path

from bownership.files.reading import reading


def file_digest(path: Path) -> str:
    with reading(path, "file", may_be_empty=True), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def current_digest(path: Path) -> str:
    """`file_digest` for a large file that is asked about often: read again only once it changes."""
    with reading(path, "file", may_be_empty=True):
        status = path.stat()
    return _digest_at(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(8)
def _digest_at(path: Path, *version: int) -> str:
    return file_digest(path)
