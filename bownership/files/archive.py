"""Models on disk: a NumPy archive of arrays and JSON settings, and never any code."""

import io
import json
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.lib.format import read_array

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.outputs import OutputKind
from bownership.files.reading import reading
from bownership.limits import check_limit

SHIPPED = Path(__file__).parents[1] / "weights"
MOST_BYTES = 500_000_000
_SETTINGS = "settings.json"


def archive_kind(what: str, version: int) -> OutputKind:
    """An archive says what it is, and nobody edits one, so it needs no seal."""
    return OutputKind(what, (".npz",), sealed=False, recognises=partial(_is_archive, what, version))


def _is_archive(what: str, version: int, path: Path) -> bool:
    with reading(path, what):
        return bool(read_archive(path, what, version, MOST_BYTES))


def encode_archive(
    what: str, version: int, settings: dict[str, Any], arrays: dict[str, Array]
) -> bytes:
    head = json.dumps({"format": f"bownership {what}", "version": version} | settings)
    content: dict[str, Any] = {_SETTINGS: np.frombuffer(head.encode(), np.uint8), **arrays}
    packed = io.BytesIO()
    np.savez(packed, **content)
    return packed.getvalue()


def read_archive(
    path: Path, what: str, version: int, most_bytes: int
) -> tuple[dict[str, Any], dict[str, Array]]:
    """Any version up to `version`, which the settings give. Call it within `reading`."""
    with ZipFile(path) as archive:
        check_limit(sum(item.file_size for item in archive.infolist()), most_bytes, "bytes")
        arrays = {}
        for name in archive.namelist():
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = read_array(member, allow_pickle=False)
    settings = json.loads(arrays.pop(_SETTINGS).tobytes()) if _SETTINGS in arrays else {}
    if (holds := str(settings.pop("format", None))) != f"bownership {what}":
        known = f", but a {holds[:40]}" if holds.startswith("bownership ") else ""
        raise InputError(f"is not a bownership {what}{known}")
    if (found := settings["version"]) not in range(1, version + 1):
        raise InputError(f"has version {found}; this bownership reads up to {version}")
    return settings, arrays
