"""Finds how much of each pixel near a border belongs to the layer in front."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from bownership.arrays import Array
from bownership.files.archive import SHIPPED
from bownership.geometry.regions import resized
from bownership.matting.band import Band, find_band
from bownership.matting.evidence import Evidence
from bownership.networks.perceptron import perceptron
from bownership.workers import available_cores, one_blas_thread

WEIGHTS = SHIPPED / "matting.npz"
SETTLED = 0.99  # where the widest blur of the mask is surer than this, the mask is right
_FAINTEST = 8  # of 255. Less would only spread noise
_PIXELS_AT_ONCE = 30_000


@dataclass(frozen=True)
class Matte:
    """Each pixel has one opaque layer. A soft pixel also has a part of one in front of that."""

    opaque: Array  # (H, W)
    soft: Array  # (N,) flat indices
    front: Array  # (N,)
    alpha: Array  # (N,) from 1 to 254
    colours: Array  # (N, 2, 3) the front's and the back's, nearby


def find_matte(photo: Array, layers: Array) -> Matte:
    """`photo` is packed. `layers` is at any resolution, and numbers them from the front."""
    shape = len(photo), photo.shape[1]
    band = find_band(layers, shape)
    opaque = resized(band.layers, *shape)
    opaque = opaque.copy() if opaque is layers else opaque
    if not len(band.corners):
        none = np.zeros(0, int)
        return Matte(opaque, none, none, none, np.zeros((0, 2, 3)))
    work = partial(_decide, band, Evidence(band, photo), opaque)
    with one_blas_thread(), ThreadPoolExecutor(available_cores()) as pool:
        parts = list(pool.map(work, _batches(band)))
    return Matte(opaque, *map(np.concatenate, zip(*parts, strict=True)))


def _batches(band: Band) -> list[slice]:
    """All of a tile's rows stay together, so that no two batches touch one pixel."""
    firsts = np.flatnonzero(np.diff(band.corners, axis=0, prepend=-1).any(axis=1))
    starts = firsts[:: max(1, _PIXELS_AT_ONCE // band.tile**2)].tolist()
    return list(map(slice, starts, [*starts[1:], len(band.corners)], strict=False))


def _decide(band: Band, evidence: Evidence, opaque: Array, rows: slice) -> tuple[Array, ...]:
    """Writes into `opaque`, and returns the rest of a `Matte`."""
    corners, pairs, (height, width) = band.corners[rows], band.pairs[rows], opaque.shape
    share, sides = evidence.mask.at(rows)
    y, x = (corners[:, axis, None] + np.arange(band.tile) for axis in (0, 1))
    is_open = (y < height)[:, :, None] & (x < width)[:, None] & (share[:, 0] > 0.5)
    is_open &= (np.abs(sides[:, 2]) < SETTLED) & _is_nearest_pair(corners, share)
    chosen = np.flatnonzero(is_open)
    colours = evidence.samples.at(rows)
    features = evidence.features(rows, sides, colours)
    alpha = 255 * perceptron(
        features.reshape(len(features), -1).take(chosen, axis=1).T, *_network()
    )
    tile = chosen // band.tile**2
    pixel = (y[:, :, None] * width + x[:, None]).ravel()[chosen]
    is_front = alpha > 255 - _FAINTEST
    opaque.ravel()[pixel] = pairs.ravel()[2 * tile + ~is_front]
    is_soft = ~is_front & (alpha > _FAINTEST)
    tile, alpha = tile[is_soft], np.rint(alpha[is_soft]).astype(np.uint8)
    return pixel[is_soft], pairs[tile, 0].astype(opaque.dtype), alpha, colours.mean[tile]


def _is_nearest_pair(corners: Array, share: Array) -> Array:
    """Near a junction, a pixel is decided between the two layers that have most of its ground."""
    is_first = np.diff(corners, axis=0, prepend=-1).any(axis=1)
    tie_break = np.arange(len(share), dtype=np.int32)[:, None, None]
    rank = (share.sum(axis=1) * 1000).astype(np.int32) << 19 | tie_break
    best = np.maximum.reduceat(rank, np.flatnonzero(is_first), axis=0)
    return np.asarray(rank == best[np.cumsum(is_first) - 1])


@cache
def _network() -> tuple[list[tuple[Array, Array]], Array]:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return [(stored[f"matrix{n}"], stored[f"bias{n}"]) for n in (0, 1)], stored["output"]
