"""EXIF orientations, for arrays."""

from bownership.arrays import Array

SIDEWAYS = (5, 6, 7, 8)  # these swap the width and the height
_UPSIDE_DOWN, _MIRRORED = (3, 4, 7, 8), (2, 3, 6, 7)


def upright(stored: Array, orientation: int) -> Array:
    """A view of (H, W[, C]) pixels as they are meant to be seen."""
    turned = stored.swapaxes(0, 1) if orientation in SIDEWAYS else stored
    down, across = (-1 if orientation in flipped else 1 for flipped in (_UPSIDE_DOWN, _MIRRORED))
    return turned[::down, ::across]
