"""Writes a file in one step, so that a failure leaves the old one as it was.

It replaces whatever is there, so only `outputs` may use it.
"""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from bownership.errors import OutputError

_PARTIAL = ".partial"


def write_atomically(
    path: Path, content: bytes, durable: bool = False, private: bool = False
) -> None:
    """`durable` also survives a power cut, and `private` is for this user alone."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/null, which must not be replaced
            path.write_bytes(content)
        else:
            _replace(path.resolve() if path.is_symlink() else path, content, durable, private)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror or error})") from error


def remove_partial_files(folder: Path) -> None:
    """Delete what a killed run left half written."""
    for path in folder.glob(f".*.{'[0-9a-f]' * 8}{_PARTIAL}"):
        path.unlink(missing_ok=True)


def _replace(path: Path, content: bytes, durable: bool, private: bool) -> None:
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}{_PARTIAL}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            if not private:
                with suppress(OSError):  # it keeps the permissions that the user gave it
                    draft.chmod(path.stat().st_mode)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
