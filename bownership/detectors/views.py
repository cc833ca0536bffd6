"""Random views of a training photo, with its target maps moved to match."""

from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.detectors.contours import TOWARD
from bownership.geometry.sizes import Size

_LANDSCAPE = (480, 320)
_WHOLE_SHARE = 0.4  # of views; the others are zoomed and tilted
_MOST_ZOOM, _TILT = 1.5, 0.06


def view_size(photo: Size) -> Size:
    """One of two, so that views can be stacked."""
    return _LANDSCAPE if photo[0] >= photo[1] else _LANDSCAPE[::-1]


def random_placement(photo: Size, rng: np.random.Generator) -> Array:
    """A map from (x, y, 1) in a view to the photo, both as shares of their size."""
    width, height = view_size(photo)
    # Half of any difference in aspect is cropped, and the rest is stretched.
    wider = np.sqrt(photo[0] / photo[1] * height / width)
    linear = np.diag([min(1, 1 / wider), min(1, wider)])
    if rng.random() > _WHOLE_SHARE:
        angle, aspect = rng.normal(0, _TILT), photo[0] / photo[1]
        turn = np.array([[1, -angle / aspect], [angle * aspect, 1]])
        linear = turn @ linear / rng.uniform(1, _MOST_ZOOM) * np.exp(rng.normal(0, 0.05, 2))
        linear /= max(1, np.abs(linear).sum(axis=1).max())
    linear[:, 0] *= rng.choice([-1, 1])
    centre = 0.5 + rng.uniform(-0.5, 0.5, 2) * (1 - np.abs(linear).sum(axis=1))
    return np.column_stack([linear, centre - linear.sum(axis=1) / 2])


def placed(maps: Any, placements: Array, size: Size) -> Any:
    """(N, C, H, W) tensors as they look in views of `size`, given (N, 2, 3) placements."""
    import torch
    from torch.nn.functional import affine_grid, grid_sample

    linear = placements[..., :2]
    centred = np.dstack([linear, 2 * placements[..., 2] + linear.sum(axis=2) - 1])
    theta = torch.as_tensor(centred, dtype=torch.float32).to(maps.device)
    grid = affine_grid(theta, [len(maps), 1, size[1], size[0]], align_corners=False)
    return grid_sample(maps.float(), grid, padding_mode="border", align_corners=False)


def placed_targets(maps: Any, placements: Array, size: Size) -> Any:
    """The direction to the owner is mirrored too. Tilts are too small to matter to it."""
    moved = placed(maps, placements, size)
    moved[:, TOWARD.start] *= moved.new_tensor(np.sign(placements[:, 0, 0]))[:, None, None]
    return moved
