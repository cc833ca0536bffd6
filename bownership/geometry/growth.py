"""Grows regions into pixels that have none."""

from collections.abc import Callable

import numpy as np

from bownership.arrays import Array

_STEPS = np.array([[0, -1], [0, 1], [-1, 0], [1, 0], [-1, -1], [1, 1], [-1, 1], [1, -1]])

# Given N pixels and the (K, N) regions beside them, the cost of joining each; inf forbids it.
JoinCost = Callable[[Array, Array], Array]


def neighbours(pixels: Array, shape: tuple[int, ...], count: int = 4) -> Array:
    """(4 or 8, N) flat indices around flat `pixels`. Past the frame, the nearest stands in."""
    y, x = np.divmod(pixels, shape[1])
    around_y = np.clip(y + _STEPS[:count, :1], 0, shape[0] - 1)
    return np.asarray(around_y * shape[1] + np.clip(x + _STEPS[:count, 1:], 0, shape[1] - 1))


def grow(
    labels: Array, empty: int, pixels: Array, rounds: int, cost: JoinCost | None = None
) -> Array:
    """Give `empty` pixels the label beside them, in place, a ring at a time. Returns those left."""
    flat = labels.reshape(-1)
    for done in range(rounds):
        # Alternating four and eight neighbours grows nearly as fast in every direction.
        beside = flat[neighbours(pixels, labels.shape, 8 if done % 2 else 4)]
        costs = np.where(beside == empty, np.inf, cost(pixels, beside) if cost else np.float32(0))
        reached = np.isfinite(costs.min(axis=0))
        if not reached.any():
            break
        flat[pixels[reached]] = beside[costs.argmin(axis=0), np.arange(len(pixels))][reached]
        pixels = pixels[~reached]
    return pixels


def erode(inside: Array, size: int) -> Array:
    """(H - size + 1, W - size + 1): where a square of that size lies wholly `inside`."""
    covered = 1
    while covered < size:
        step = min(covered, size - covered)
        inside = inside[step:] & inside[:-step]
        inside = inside[:, step:] & inside[:, :-step]
        covered += step
    return inside


def wide_part(inside: Array, size: int) -> Array:
    """The pixels that some square of that size, lying wholly `inside`, covers."""
    return ~erode(np.pad(~erode(inside, size), size - 1, constant_values=True), size)
