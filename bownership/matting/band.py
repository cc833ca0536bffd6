"""The tiles of a photo in which the true edge between two layers may lie."""

from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.geometry.regions import resized
from bownership.geometry.sizes import unit_of

_LEAST_SLACK_PIXELS, _LEAST_SLACK_UNITS = 1.25, 0.25
_REACH = 2.0  # in slacks, from the mask's border
_SMALLEST_TILE = 8
_FEWEST_BLOCKS = 40  # across a mask that is taken to have been enlarged


@dataclass(frozen=True)
class Band:
    """A tile is listed once for each two layers that meet near it. Lower layers are in front."""

    layers: Array  # (h, w) at the mask's true resolution
    step: float  # the photo's pixels to one of those
    slack: float  # about how many of the photo's pixels the mask may be out by
    tile: int  # pixels along a tile's side
    corners: Array  # (N, 2) the top and left of each tile, in order
    pairs: Array  # (N, 2) front and back


def find_band(layers: Array, shape: tuple[int, int], least_slack: float = 0) -> Band:
    """`shape` is the photo's height and width."""
    layers = _without_blocks(resized(layers, *shape) if len(layers) > shape[0] else layers)
    scale = np.divide(shape, layers.shape)
    step = float(scale.mean())
    slack = max(step, least_slack, _LEAST_SLACK_PIXELS, _LEAST_SLACK_UNITS * unit_of(layers) * step)
    tile = max(_SMALLEST_TILE, round(1.5 * slack))
    grid = -(-np.array(shape) // tile)
    places, pairs = _cracks(layers)
    codes, pair = np.unique(pairs[:, 0] << 16 | pairs[:, 1], return_inverse=True)
    first, last = (
        np.clip((places * scale + reach) // tile, 0, grid - 1).astype(np.int64)
        for reach in (-_REACH * slack, _REACH * slack)
    )
    span, keys = range(int((last - first).max(initial=0)) + 1), []
    for down in span:
        row = np.minimum(first[:, 0] + down, last[:, 0]) * grid[1]
        near = [(row + np.minimum(first[:, 1] + across, last[:, 1])) for across in span]
        keys.append(_distinct(np.array(near) * len(codes) + pair))
    tiles, pair = np.divmod(_distinct(np.concatenate(keys)), max(len(codes), 1))
    corners = np.column_stack(np.divmod(tiles, grid[1])) * tile
    return Band(
        layers, step, slack, tile, corners, np.column_stack(np.divmod(codes[pair], 1 << 16))
    )


def _distinct(values: Array) -> Array:
    """As `np.unique`, whose hashing is slower here."""
    ordered = np.sort(values, axis=None)
    return ordered[np.diff(ordered, prepend=-1) > 0]


def _cracks(layers: Array) -> tuple[Array, Array]:
    """The (N, 2) y and x of each crack between two layers, and those two."""
    places, pairs, flat, width = [], [], layers.ravel(), layers.shape[1]
    for stride, centre in ((1, (0.5, 1)), (width, (1, 0.5))):
        before = np.flatnonzero(flat[stride:] != flat[:-stride])
        if centre[1] == 1:
            before = before[(before + 1) % width > 0]
        places.append(np.column_stack(np.divmod(before, width)) + centre)
        pairs.append(np.sort(np.column_stack([flat[before], flat[before + stride]]), axis=1))
    return np.concatenate(places), np.concatenate(pairs).astype(np.int64)


def _without_blocks(layers: Array) -> Array:
    """Tools enlarge a coarse mask to the photo's size, which hides how coarse it is."""
    rows = _blocks((layers[1:] != layers[:-1]).any(axis=1))
    columns = rows and _blocks((layers[:, 1:] != layers[:, :-1]).any(axis=0))
    return resized(layers, rows, columns) if rows and columns else layers


def _blocks(changes: Array) -> int | None:
    """The number of equal blocks at whose ends alone the mask changes."""
    count = int(changes.sum())
    in_step = np.abs(np.fft.rfft(np.append(False, changes))) > 0.8 * count
    in_step[:_FEWEST_BLOCKS] = False
    blocks = int(in_step.argmax())
    return blocks if _FEWEST_BLOCKS / 2 <= count < blocks < 8 * count else None
