"""Compares and lists paths."""

import os
import unicodedata
from collections.abc import Iterator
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


def folder_contents(folder: Path) -> tuple[list[str], list[str]]:
    """The names of the files and of the folders among `visible_entries`."""
    files, folders = list[str](), list[str]()
    if folder.is_dir():
        with reading(folder, "folder"), os.scandir(folder) as entries:
            for entry in entries:
                if not entry.name.startswith("."):
                    (folders if entry.is_dir() else files).append(entry.name)
    return sorted(files), sorted(folders)


def files_under(folder: Path, above: str = "") -> Iterator[str]:
    """The visible files at any depth, as paths within `folder`."""
    files, folders = folder_contents(folder)
    yield from (above + name for name in files)
    for name in folders:
        if not leads_back(folder / name):
            yield from files_under(folder / name, f"{above}{name}/")


def leads_back(folder: Path) -> bool:
    """Whether it is a link to a folder that it lies in, so that a walk would never end."""
    return folder.is_symlink() and any(map(folder.samefile, folder.absolute().parents))


def name_key(name: str) -> str:
    """macOS and other systems spell accented file names differently."""
    return unicodedata.normalize("NFC", name)
