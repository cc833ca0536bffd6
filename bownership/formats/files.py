"""Reading and writing files so that a failure is one clear line and loses nothing."""

import hashlib
import json
import os
import struct
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile

from bownership.errors import BownershipError, InputError, OutputError

_PARTIAL = ".partial"
# What libraries, and our own parsers, raise on a file that does not hold what it should.
_DAMAGE = (
    ArithmeticError,
    AttributeError,
    BadZipFile,
    EOFError,
    LookupError,
    MemoryError,  # from a size that the file only claims to have
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    struct.error,
    TokenError,
    zlib.error,
)


@contextmanager
def reading(path: Path, what: str, kind: type[BownershipError] = InputError) -> Iterator[None]:
    """Turn any failure to read `path` as `what` into an error that names the file and cause."""
    try:
        if path.stat().st_size == 0 and path.is_file():
            raise kind("the file is empty")
        yield
    except BownershipError as error:
        if getattr(error, "names_file", False):
            raise
        raise _named(type(error) if kind is InputError else kind, path, str(error)) from error
    except FileNotFoundError as error:
        raise _named(kind, error.filename or path, "no such file or folder") from error
    except UnicodeDecodeError as error:
        raise _named(kind, path, f"is not UTF-8 text; save the {what} as UTF-8") from error
    except KeyError as error:
        raise _named(kind, path, f"is not a valid {what}: {error} is missing") from error
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"is damaged, cut off or no {what} ({error})"
        raise _named(kind, path, cause) from error


def _named(kind: type[BownershipError], path: Path | str, cause: str) -> BownershipError:
    error = kind(f"{path}: {' '.join(cause.split())[:300]}")
    error.names_file = True
    return error


def read_json(path: Path) -> Any:
    with reading(path, "JSON file"):
        return json.loads(path.read_bytes())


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


def same_file(path: Path, other: Path | None) -> bool:
    return other is not None and path.exists() and other.exists() and path.samefile(other)


def relative_path(path: Path, folder: Path) -> str:
    """How to reach `path` from `folder`, so that a record of it survives moving both."""
    target, start = path.parent.resolve() / path.name, folder.resolve()
    # Windows has no relative path from one drive to another.
    return Path(
        os.path.relpath(target, start) if target.drive == start.drive else target
    ).as_posix()


def refuse_to_overwrite(output: Path, *inputs: Path | None) -> None:
    if any(same_file(output, path) for path in inputs):
        raise OutputError(f"{output}: is an input of this command; choose another output")


def file_digest(path: Path) -> str:
    with reading(path, "file"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def current_digest(path: Path) -> str:
    """`file_digest` for a large file that is asked about often: read again only once it changes."""
    with reading(path, "file"):
        status = path.stat()
    return _digest_at(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(8)
def _digest_at(path: Path, *version: int) -> str:
    return file_digest(path)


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
