"""Compares and lists paths."""

import os
import unicodedata
from pathlib import Path

from bownership.files.reading import reading


def same_file(path: Path, other: Path | None) -> bool:
    return other is not None and path.exists() and other.exists() and path.samefile(other)


def relative_path(path: Path, folder: Path) -> str:
    """How to reach `path` from `folder`, so that a record of it survives moving both."""
    target, start = path.parent.resolve() / path.name, folder.resolve()
    # Windows has no relative path from one drive to another.
    return Path(
        os.path.relpath(target, start) if target.drive == start.drive else target
    ).as_posix()


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries in order, without hidden ones. A missing folder has none."""
    if not folder.is_dir():
        return []
    with reading(folder, "folder"):
        names = sorted(entry.name for entry in os.scandir(folder))
    return [folder / name for name in names if not name.startswith(".")]


def name_key(name: str) -> str:
    """macOS and other systems spell accented file names differently."""
    return unicodedata.normalize("NFC", name)
