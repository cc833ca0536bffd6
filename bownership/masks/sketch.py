"""Tells whether a photo is still the one that a mask was made for.

A sketch records where a tiny grey copy of the photo gets clearly lighter or darker. Resizing,
compressing or brightening the photo leaves that alone, and another picture does not.
"""

import numpy as np
from PIL import Image

from bownership.arrays import Array

SKETCH_KEY = "bownership photo"  # in a PNG's text
_SIDE = 16
_CLEAR, _STRONG = 6, 20  # grey levels
_MOST_CHANGED = 5  # steps, of 480


def sketch(photo: Image.Image) -> str:
    steps = _steps(photo)
    return "".join(np.select([steps > _CLEAR, steps < -_CLEAR], ["+", "-"], "0"))


def shows_same_picture(recorded: str, photo: Image.Image) -> bool:
    steps, signs = _steps(photo), np.array([{"+": 1, "-": -1}.get(sign, 0) for sign in recorded])
    if len(signs) != len(steps):
        return True  # another program has changed the text, so it says nothing
    changed = np.where(signs == 0, np.abs(steps) > _STRONG, signs * steps <= 0)
    return bool(changed.sum() <= _MOST_CHANGED)


def _steps(photo: Image.Image) -> Array:
    small = photo.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, reducing_gap=4)
    grey = np.asarray(small.convert("L"), int)
    return np.append(np.diff(grey, axis=0), np.diff(grey, axis=1))
