"""Hexagonal self-organising maps."""

import numpy as np
from minisom import MiniSom

from bownership.arrays import Array

_STEPS = 600


def som_cells(vectors: Array, side: int) -> Array:
    """Train a map of `side` x `side` cells, and give each vector's cell, in reading order."""
    vectors = vectors.astype(float)
    som = MiniSom(side, side, vectors.shape[1], sigma=side / 3, topology="hexagonal", random_seed=0)
    som.random_weights_init(vectors)
    drawn = vectors[np.random.default_rng(0).integers(len(vectors), size=_STEPS)]
    som.train(drawn, _STEPS)
    cells = som.get_weights().transpose(1, 0, 2).reshape(side * side, -1)
    distinct, which = np.unique(
        vectors, axis=0, return_inverse=True
    )  # so that equal vectors cannot part
    return np.asarray(
        ((cells * cells).sum(axis=1) - 2 * distinct @ cells.T).argmin(axis=1)[which.ravel()]
    )


def cell_centres(side: int) -> Array:
    """As x + iy, in reading order, as MiniSom lays them out. Neighbours are 1 apart."""
    row, column = np.divmod(np.arange(side * side), side)
    return column - (side - row) % 2 / 2 + 1j * row * np.sqrt(3) / 2


def majorities(cells: Array, sources: Array, side: int) -> Array:
    """For each cell, the source with more than half of its vectors, or -1."""
    counts = np.zeros((side * side, sources.max() + 1), int)
    np.add.at(counts, (cells, sources), 1)
    return np.where(2 * counts.max(axis=1) > counts.sum(axis=1), counts.argmax(axis=1), -1)
