"""Lays a mask on its photo. Tools draw on a photo as it is stored, or as its EXIF shows it."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.images import Photo
from bownership.files.orientation import upright
from bownership.geometry.sizes import same_aspect


def aligned(drawings: Sequence[Array], photo: Photo) -> tuple[int, Array, int]:
    """Which of the (H, W) ids fits the photo best, those as it lies, and the orientation used."""
    choices = [
        (number, upright(ids, orientation), orientation)
        for number, ids in enumerate(drawings)
        for orientation in dict.fromkeys((1, photo.orientation))
    ]
    fitting = [choice for choice in choices if same_aspect(choice[1].shape, photo.image.size)]
    if not fitting:
        height, width = drawings[0].shape
        raise InputError(
            f"the mask is {width} x {height}, which does not fit the size of "
            f"{photo.path or 'the photo'}, {photo.image.width} x {photo.image.height}"
        )
    if len(fitting) == 1:
        return fitting[0]
    return max(fitting, key=lambda choice: _contrast_on_borders(choice[1], photo.image))


def _contrast_on_borders(ids: Array, photo: Image.Image) -> float:
    step = max(1, max(ids.shape) // 256)
    small = ids[step // 2 :: step, step // 2 :: step]
    colours = np.asarray(photo.resize(small.shape[::-1], Image.Resampling.BOX), np.float32)
    across = np.abs(np.diff(colours, axis=1))[small[:, 1:] != small[:, :-1]]
    down = np.abs(np.diff(colours, axis=0))[small[1:] != small[:-1]]
    return float((across.sum() + down.sum()) / max(1, len(across) + len(down)))
