"""Finds near-duplicates from grey thumbnails: a rough match of all pairs, then a close look."""

from itertools import product

import numpy as np

from bownership.arrays import Array
from bownership.search.method import THUMBNAIL_SIDE, unit

_ROUGH_SIDE, _CLOSE_SIDE = 8, 20
_ROUGHLY_ALIKE, _SAME = 0.6, 0.85  # correlations
_CANDIDATES = 3
_TRIMS = (0.03, 0.06, 0.1, 0.15, 0.2)
_PAIRS_AT_ONCE, _SCORES_AT_ONCE = 256, 20_000_000


def near_duplicates(thumbnails: Array) -> list[list[int]]:
    """Groups of rows of the (N, side * side) thumbnails."""
    import networkx as nx

    distinct, which = np.unique(thumbnails, axis=0, return_inverse=True)
    images = distinct.reshape(-1, THUMBNAIL_SIDE, THUMBNAIL_SIDE)
    pairs = _candidates(images)
    graph = nx.Graph()
    graph.add_edges_from((row, -1 - kind) for row, kind in enumerate(which.ravel().tolist()))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        batch = pairs[start : start + _PAIRS_AT_ONCE]
        first, second = images[batch.T].astype(np.float32)
        likeness = np.maximum(_best_fit(first, second), _best_fit(second, first))
        graph.add_edges_from((-1 - batch[likeness > _SAME]).tolist())
    groups = (
        sorted(node for node in group if node >= 0) for group in nx.connected_components(graph)
    )
    return sorted(group for group in groups if len(group) > 1)


def _candidates(images: Array) -> Array:
    shrink = _resampling(0, 1, _ROUGH_SIDE)
    small = shrink @ images @ shrink.T
    small -= small.mean(axis=(1, 2), keepdims=True)
    plain, mirrored = (unit(view.reshape(len(images), -1)) for view in (small, small[..., ::-1]))
    pairs, step = [np.zeros((0, 2), int)], max(1, _SCORES_AT_ONCE // len(images))
    for start in range(0, len(images), step):
        scores = np.maximum(
            plain[start : start + step] @ plain.T, mirrored[start : start + step] @ plain.T
        )
        rows = np.arange(len(scores))
        scores[rows, start + rows] = -1
        for _ in range(_CANDIDATES):
            best = scores.argmax(axis=1)
            pairs.append(np.column_stack([start + rows, best])[scores[rows, best] > _ROUGHLY_ALIKE])
            scores[rows, best] = -1
    return np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)


def _best_fit(wholes: Array, parts: Array) -> Array:
    """The best correlation of detail between each of `parts` and any crop of its `wholes`."""
    target = _detail(parts, (0, 1), (0, 1))
    mirrored = _detail(parts[..., ::-1], (0, 1), (0, 1))
    windows = [((0.0, 1.0), (0.0, 1.0))]
    for trim in _TRIMS:
        spans = [(start, start + 1 - trim) for start in (0, trim / 2, trim)]
        windows += [*product(spans, spans), (spans[1], (0, 1)), ((0, 1), spans[1])]
    crops = (_detail(wholes, *window) for window in windows)
    return np.asarray(
        np.max([np.maximum(np.vecdot(c, target), np.vecdot(c, mirrored)) for c in crops], axis=0)
    )


def _detail(images: Array, rows: tuple[float, float], columns: tuple[float, float]) -> Array:
    """What is left after the broad light and shade, which unrelated photos often share."""
    mixed = [np.diff(_resampling(*span, _CLOSE_SIDE), axis=0) for span in (rows, columns)]
    return unit((mixed[0] @ images @ mixed[1].T).reshape(len(images), -1))


def _resampling(start: float, stop: float, count: int) -> Array:
    """(count, side): smooth samples of the part of a row from `start` to `stop`, as shares."""
    centres = (start + (stop - start) * (np.arange(count) + 0.5) / count) * THUMBNAIL_SIDE - 0.5
    blur = 0.6 * (stop - start) * THUMBNAIL_SIDE / count
    weights = np.exp(-0.5 * ((np.arange(THUMBNAIL_SIDE) - centres[:, None]) / blur) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
