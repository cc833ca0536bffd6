"""Names and numbers the images of a file that has many."""

import os
from collections.abc import Sequence
from pathlib import Path


def photo_names(photos: Sequence[Path], notes: list[str]) -> list[str]:
    """Their paths from the deepest folder that has them all."""
    folders = {photo.parent for photo in photos}
    if len(folders) == 1 or len({folder.anchor for folder in folders}) > 1:
        return [photo.name for photo in photos]
    root = Path(os.path.commonpath(list(folders)))
    notes.append(f"The photos are named from {root}.")
    return [photo.relative_to(root).as_posix() for photo in photos]


def image_ids(given: Sequence[int | str | None]) -> list[int | str]:
    """Each keeps the id that its source gave it. The others get numbers that are free."""
    taken = {str(each) for each in given}
    free = (number for number in range(1, 2 * len(given) + 1) if str(number) not in taken)
    return [next(free) if each is None else each for each in given]
