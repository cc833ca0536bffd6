"""Selects an object in a photo with SAM, from clicks or a box."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from PIL import Image
from scipy import ndimage
from skimage.measure import find_contours

from bownership.annotate.references import Point
from bownership.arrays import Array
from bownership.backbones.runtime import Runtime
from bownership.backbones.sam2 import BOTTOM_RIGHT, INSIDE, OUTSIDE, TOP_LEFT, Sam2Tiny
from bownership.core.features import FeatureSet
from bownership.errors import InputError
from bownership.geometry.cover import Cutout

_SPECK_SHARE = 0.02  # of the selection. An island or a hole that is smaller is SAM's noise
_SMOOTHING = 0.7  # cells. Where SAM is unsure, its outline is ragged
_SURE = 4.0  # log-odds

_Clicks = Annotated[list[Point], Meta(max_length=100)]


class Prompt(Struct, frozen=True, forbid_unknown_fields=True):
    inside: _Clicks = []
    outside: _Clicks = []
    box: tuple[Point, Point] | None = None
    guess: int = 0  # which of SAM's guesses to take, from its best. They go round


class Selector:
    """Making one runs the encoder, which takes seconds. A prompt then needs only the decoder."""

    def __init__(self, photo: Image.Image, features: FeatureSet, runtime: Runtime) -> None:
        sam, self._size = Sam2Tiny(runtime), photo.size
        self._decode = sam.decoder(features.get(sam.name) or sam.features([photo])[0])

    def outlines(self, prompt: Prompt) -> list[Array]:
        """Closed lines of x and y in the photo's pixels."""
        odds = self._log_odds(prompt)
        scale = np.divide(self._size, odds.shape[::-1])
        lines = find_contours(np.pad(np.pad(odds, 1, "edge"), 1, constant_values=-1e6), 0)
        return [np.clip((line[:, ::-1] - 1.5) * scale, 0, self._size) for line in lines]

    def area(self, prompt: Prompt, shape: tuple[int, ...]) -> Cutout:
        """In a mask of that shape."""
        odds = Image.fromarray(self._log_odds(prompt))
        inside = np.asarray(odds.resize((shape[1], shape[0]), Image.Resampling.BILINEAR)) > 0
        if not inside.any():
            raise InputError("Nothing is selected.")
        rows, columns = ndimage.find_objects(inside.view(np.uint8))[0]
        return Cutout(inside[rows, columns], columns.start, rows.start)

    def _log_odds(self, prompt: Prompt) -> Array:
        corners = np.sort(prompt.box, axis=0).tolist() if prompt.box else []
        points = np.reshape([*corners, *prompt.inside, *prompt.outside], (-1, 2)) / self._size
        kinds = [TOP_LEFT, BOTTOM_RIGHT][: len(corners)]
        kinds += [INSIDE] * len(prompt.inside) + [OUTSIDE] * len(prompt.outside)
        if not (corners or prompt.inside):
            raise InputError("Click on an object, or drag a box round it.")
        # One click may mean a part or the whole, and gets three guesses. More get one before those.
        guess = prompt.guess % 3 if len(kinds) == 1 else prompt.guess % 4 - 1
        [guesses], [quality] = self._decode(points[None], np.array([kinds]), guess >= 0)
        odds = ndimage.gaussian_filter(guesses[np.argsort(-quality)[guess]], _SMOOTHING)
        columns, rows = (points.clip(0, 0.9999) * odds.shape[::-1]).astype(int).T[:, len(corners) :]
        return _without_specks(odds, (rows, columns))


def _without_specks(odds: Array, clicked: tuple[Array, Array]) -> Array:
    least = _SPECK_SHARE * np.count_nonzero(odds > 0)
    for sign in (1, -1):
        pieces = ndimage.label(sign * odds > 0)[0]
        is_speck = np.bincount(pieces.ravel()) < least
        is_speck[0] = is_speck[pieces[clicked]] = False
        odds = np.where(is_speck[pieces], np.float32(-sign * _SURE), odds)
    return odds
