"""The secret in the page's address, which keeps out the computer's other users."""

import hmac
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from bownership.files.outputs import Guard, OutputKind, Rule
from bownership.files.reading import reading

_STATE = OutputKind("private file", sealed=False)
_PORTS = range(20_000, 30_000)  # below those that systems hand out


def folder_token(folder: Path) -> str:
    """The same after a restart, so that an open tab goes on working, but only for this folder."""
    path = _state_folder() / "annotate.secret"
    if not path.is_file() or not path.stat().st_size:
        _write_private(path, secrets.token_hex(32))
    with reading(path, "secret"):
        key = path.read_bytes()
    return hmac.new(key, os.fsencode(folder.resolve()), "sha256").hexdigest()[:40]


def usual_port(folder: Path) -> int:
    """Also the same after a restart."""
    return _PORTS[zlib.crc32(os.fsencode(folder.resolve())) % len(_PORTS)]


@contextmanager
def launcher(address: str) -> Iterator[str]:
    """The address of a private page that leads to `address`.

    Everyone can read the command that starts a browser, so the secret must not be in it.
    """
    path = _state_folder() / f"open-{os.getpid()}.html"
    _write_private(path, f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">')
    try:
        yield path.as_uri()
    finally:
        path.unlink(missing_ok=True)


def _state_folder() -> Path:
    return platformdirs.user_state_path("bownership", appauthor=False)


def _write_private(path: Path, text: str) -> None:
    Guard(Rule.FORCE).claim(path, _STATE).write(text.encode(), private=True)
