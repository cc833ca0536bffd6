"""Models and indexes on disk: a NumPy archive of arrays and JSON settings, and never any code."""

import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.lib.format import read_array

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.atomic import writing
from bownership.limits import check_limit

SHIPPED = Path(__file__).parents[1] / "weights"
_SETTINGS = "settings.json"


def write_archive(
    path: Path, what: str, version: int, settings: dict[str, Any], arrays: dict[str, Array]
) -> None:
    head = json.dumps({"format": f"bownership {what}", "version": version} | settings)
    with writing(path) as file:
        content: dict[str, Any] = {_SETTINGS: np.frombuffer(head.encode(), np.uint8), **arrays}
        np.savez(file, **content)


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
    if settings.pop("format", None) != f"bownership {what}":
        raise InputError(f"is not a bownership {what}")
    if (found := settings["version"]) not in range(1, version + 1):
        raise InputError(f"has version {found}; this bownership reads up to {version}")
    return settings, arrays
