"""YOLO's polygons: a row for each object, with its class and then x, y as shares of the photo."""

import os
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from bownership.errors import InputError
from bownership.files.reading import reading
from bownership.masks import shapes
from bownership.masks.format import Entry, MaskFile, MaskFormat, Objects, Shape

LABELS = "labels"  # the folder beside images/
_KIND = "YOLO polygons"
_BOX = 4  # values
_POSE = "holds the keypoints of poses, and borders need outlines"


def is_labels_folder(folder: Path) -> bool:
    """In one, a photo without a file is a background image: it shows no object."""
    if LABELS not in folder.absolute().parts[-3:] or not folder.is_dir():
        return False
    with os.scandir(folder) as entries:
        return any(entry.name.lower().endswith(".txt") for entry in entries)


def background() -> Objects:
    return Objects(_KIND, [], None)


def _read(path: Path, settings: tuple[Path, ...], is_polygons: bool) -> Objects:
    """Objects are numbered by their row, from 1."""
    classes, is_pose = _settings(*((each, each.stat().st_mtime_ns) for each in settings))
    words = [line.split() for line in _lines(path)]
    rows = [list(map(float, row)) for row in words]
    if rows and not is_polygons and (is_pose or _look_like_poses(rows)):
        raise InputError(f"{_POSE}; if its rows are polygons, set `mask_kind=` to polygons")
    # A prediction may end in its score, its track id, or both.
    found, left_out, is_tracked = [], [], _end_in_track_ids(words)
    for number, (kind, *values) in enumerate(rows, 1):
        values = values[: len(values) - is_tracked]
        score = values.pop() if len(values) % 2 else None
        if len(values) <= _BOX:
            left_out.append("boxes" if len(values) == _BOX else "empty rows")
            continue
        if not (np.abs(np.subtract(values, 0.5)) < 1).all():
            raise InputError(f"object {number} has coordinates outside 0 to 1")
        name = classes.get(int(kind), f"class-{int(kind)}")
        found.append(Shape(number, partial(shapes.polygon_of_shares, values), name, score=score))
    return Objects(_KIND, found, None, left_out)


def _end_in_track_ids(rows: list[list[str]]) -> bool:
    """They are whole numbers, each once. A lone 1 may as well be a point on the frame."""
    ids = [row[-1] for row in rows]
    if not ids or not all(map(str.isdecimal, ids)) or len(set(ids)) < len(ids):
        return False
    if max(map(int, ids)) > 1:
        return True
    # If it were, the polygon's other points would come near the frame too, or be few.
    others = [float(word) for word in rows[0][2:-2:2]]
    return len(rows[0]) % 2 == 0 or (ids == ["1"] and len(others) > 3 and max(others) < 0.95)


def _look_like_poses(rows: list[list[float]]) -> bool:
    """A box, and then as many points in each row, each as x, y and how visible it is."""
    count, extra = divmod(len(rows[0]) - 1 - _BOX, 3)
    if count < 3 or any(len(row) != len(rows[0]) for row in rows):
        return False
    table = np.array(rows)
    centres, sizes = table[:, None, 1:3], table[:, None, 3:5]
    points = table[:, 1 + _BOX : table.shape[1] - extra].reshape(len(rows), count, 3)
    places, visibility = points[..., :2], points[..., 2]
    in_box = (np.abs(places - centres) <= 0.55 * sizes).all(axis=2)
    is_flag = np.isin(visibility, (0, 1, 2)).all()
    return bool(is_flag or (in_box[visibility > 0.5].all() and np.median(visibility) > 0.9))


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def _settings_files(path: Path) -> tuple[Path, ...]:
    """A `classes.txt` beside the file, and the data set's YAML in the folders over labels/."""
    folders = list(path.absolute().parents[:4])
    top = next((n for n, folder in enumerate(folders) if folder.name == LABELS), None)
    above = [] if top is None else path.absolute().parents[top + 1 : top + 3]
    found = [path.with_name("classes.txt"), path.with_name("data.yaml")]
    for folder in above:
        named = sorted(folder.glob("*.y*ml"), key=lambda each: each.stem != "data")
        found += [folder / "classes.txt", *named]
    return tuple(filter(Path.is_file, found))


@lru_cache(8)
def _settings(*files: tuple[Path, int]) -> tuple[dict[int, Any], bool]:
    """The classes' names, and whether the set is of poses. Each file comes with its time."""
    import yaml  # slow to import, and most masks are not YOLO's

    for path, _ in files:
        with reading(path, "list of classes", may_be_empty=True):
            try:
                is_text = path.suffix == ".txt"
                found = {"names": _lines(path)} if is_text else yaml.safe_load(path.read_bytes())
            except yaml.YAMLError as error:
                if path.stem == "data":
                    raise ValueError(error) from error
                continue
            if isinstance(found, dict) and isinstance(names := found.get("names"), list | dict):
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                plain = {int(n): name for n, name in pairs if not isinstance(name, list | dict)}
                return plain, "kpt_shape" in found
    return {}, False


def _open(file: MaskFile) -> Entry:
    settings = _settings_files(file.path)
    read = partial(_read, file.path, settings, file.options.mask_kind == "polygons")
    return Entry(read, other_files=settings)


YOLO = MaskFormat(
    "YOLO",
    (".txt",),
    _open,
    signs={".txt": rb"(?m)^\W*\d+(?:[ \t]+-?[01](?:\.\d+)?(?:e-\d+)?){6}"},
    companions=_settings_files,
)
