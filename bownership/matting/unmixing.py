"""Splits the colour of a soft pixel, so that neither layer keeps a fringe of the other."""

import numpy as np

from bownership.arrays import Array


def unmixed(mixed: Array, alpha: Array, nearby: Array) -> tuple[Array, Array]:
    """The (N, 3) front and back that are nearest to `nearby`'s two, and mix to exactly `mixed`."""
    pixel, share = mixed.astype(np.float32), alpha[:, None] / np.float32(255)
    rest = 1 - share
    contrast = (rest * (nearby[:, 0] - pixel) + share * (pixel - nearby[:, 1])) / (
        rest**2 + share**2
    )
    # Shrink it, as a whole so that its hue stays, until both colours are in range.
    room = np.minimum(
        np.where(contrast > 0, 255 - pixel, pixel) / rest,
        np.where(contrast > 0, pixel, 255 - pixel) / share,
    )
    contrast *= np.minimum(((room + 1e-3) / (np.abs(contrast) + 1e-3)).min(axis=1), 1)[:, None]
    # The weaker is rounded first, since a step in the stronger can then reach any mixture.
    is_front = share > 0.5
    most = np.maximum(share, rest)
    weaker = np.clip(np.rint(pixel + contrast * np.where(is_front, -share, rest)), 0, 255)
    stronger = np.clip(np.rint((pixel - (1 - most) * weaker) / most), 0, 255)
    return np.where(is_front, stronger, weaker), np.where(is_front, weaker, stronger)
