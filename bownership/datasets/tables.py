"""A data folder's tables: owners and scenes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from bownership.core.labelling import NO_OCCLUSION, OWNER_COLUMNS
from bownership.core.result import SCENES
from bownership.errors import InputError, warn_unused
from bownership.files.csv_tables import read_rows
from bownership.files.images import IMAGE_SUFFIXES
from bownership.files.paths import name_key
from bownership.files.reading import reading

NOT_LABELS = "predicted owners are not labels until they are accepted or corrected"


@dataclass(frozen=True)
class OwnerRow:
    place: str  # the file and line, for messages
    regions: tuple[int, int]
    owner: int | None  # None: no occlusion
    point: tuple[float, float] | None  # picks one of the pair's borders
    length: float | None  # with `point` at its middle, a part of that border


def read_owners(path: Path, images: Iterable[str]) -> dict[str, list[OwnerRow]]:
    """The rows for each image that are labels: those with an owner that is not just predicted."""
    found: dict[str, list[OwnerRow]] = {}
    names, predicted = ImageNames(images), 0
    with reading(path, "table of owners"):
        for number, row in read_rows(path, OWNER_COLUMNS):
            status = re.sub(r"[\s_]+", "-", row.get("status", "").lower())
            if status == "predicted":
                predicted += 1
                continue
            name = names.find(row["image"])
            if name is None:
                raise InputError(f"line {number}: the folder has no image named {row['image']!r}")
            first, second = (_region(row[column], number) for column in OWNER_COLUMNS[1:3])
            if status == "no-occlusion":
                row["owner"] = NO_OCCLUSION
            if not row["owner"]:
                continue
            owner = None if row["owner"].lower() == NO_OCCLUSION else _region(row["owner"], number)
            if owner not in (first, second, None):
                raise InputError(f"line {number}: the owner {row['owner']} is neither region")
            x, y, length = (row.get(name, "").replace(",", ".") for name in ("x", "y", "length"))
            point = (float(x), float(y)) if x and y else None
            place = f"{path}: line {number}"
            extent = float(length) if re.fullmatch(r"\d{1,9}(\.\d*)?", length) else None
            found.setdefault(name, []).append(
                OwnerRow(place, (first, second), owner, point, extent)
            )
    if predicted and found:
        warn_unused(
            f"{path}: {predicted:,} of its rows are not used, since their status is predicted; "
            "change it to accepted or corrected where you have checked the owner"
        )
    return found


def read_scenes(path: Path, images: Iterable[str]) -> dict[str, str]:
    """Rows for other images are passed over, so that one table can serve several folders."""
    scenes: dict[str, str] = {}
    names = ImageNames(images)
    with reading(path, "table of scenes"):
        rows = list(read_rows(path, ("name", "scene")))
        if rows and not any(names.find(row["name"]) for _, row in rows):
            raise InputError("names none of the folder's images")
        for number, row in rows:
            name, scene = names.find(row["name"]), row["scene"].lower()
            if scene not in ("", *SCENES):
                raise InputError(f"line {number}: the scene is {scene!r}, not indoor or outdoor")
            if name and scene and scenes.setdefault(name, scene) != scene:
                raise InputError(f"line {number}: {name} is listed as both indoor and outdoor")
    return scenes


class ImageNames:
    """Matches a typed name to an image, with or without its folders, ending, case and zeros."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = {name_key(name): name for name in names}
        self._loose: dict[str, str | None] = {}
        for key, name in self._exact.items():
            last = self._loosen(key.rpartition("/")[2])
            self._loose[last] = None if last in self._loose else name

    def find(self, typed: str) -> str | None:
        path = PureWindowsPath(name_key(typed.removeprefix("'")))
        stem = path.stem if path.suffix.lower() in IMAGE_SUFFIXES else path.name
        tails = ("/".join([*path.parts[start:-1], stem]) for start in range(len(path.parts)))
        exact = next(filter(None, map(self._exact.get, (name_key(typed), *tails))), None)
        return exact or self._loose.get(self._loosen(stem))

    @staticmethod
    def _loosen(name: str) -> str:
        number = re.fullmatch(r"0*(\d+)(\.0+)?", name)  # a spreadsheet turns 0026 into 26
        return number[1] if number else name.casefold()


def _region(text: str, line: int) -> int:
    if colour := re.fullmatch(r"#([0-9a-fA-F]{6})", text):
        return int.from_bytes(bytes.fromhex(colour[1]), "little")
    if number := re.fullmatch(r"([+-]?\d{1,18})([.,]0{1,2})?", text):
        return int(number[1])
    raise InputError(f"line {line}: {text!r} is neither a region id nor a colour such as #ff8000")
