"""Cuts a photo into watershed basins, and measures them and the cracks between them."""

import numpy as np
from PIL import Image, ImageFilter

from bownership.arrays import Array
from bownership.core.features import Features
from bownership.cues.patches import interpolation
from bownership.cues.picture import Picture, measure_picture, opponent_colours
from bownership.histograms import hue_bins
from bownership.segmenters.graph import RegionGraph, cracks, number_roots, pool_edges

# Columns of a region's sums.
AREA, X, Y, COLOUR, TEXTURE = 0, 1, 2, slice(3, 6), slice(6, 11)
COLOUR_SQUARED, FRAME = slice(11, 14), 14
HISTOGRAMS = (slice(15, 27), slice(27, 52), slice(52, 60))  # brightness, hue and texture
BACKBONE = slice(60, None)  # FOLDED_WIDTH for each of its layers
# Columns of an edge's sums. CONTRAST is of brightness and of colour, at the finest scale.
LENGTH, UPRIGHT, CONTRAST, STEEPNESS, COARSER = 0, 1, slice(2, 4), 4, slice(5, None)
FOLDED_WIDTH = 96


def cut_into_basins(photo: Image.Image, features: Features | None) -> tuple[Array, RegionGraph]:
    """The basin of each pixel of a photo at the standard size, and the graph of the basins."""
    picture = measure_picture(photo)
    light, chroma = _gradients(photo, 1.0)
    steepness = np.sqrt(light + chroma)
    labels = _basins(steepness)
    count = int(labels.max()) + 1
    sums = _region_sums(labels, count, picture)
    ends = cracks(labels)
    y, x = np.divmod(ends[:, 0], labels.shape[1])
    fine = [np.maximum(*values.ravel()[ends.T]) for values in (light, chroma, steepness)]
    coarse = _coarse_edges(photo, picture)
    half = _half_edges(picture)
    columns = [
        np.ones(len(ends), np.float32),
        np.abs(ends[:, 1] - ends[:, 0]) == 1,
        np.sqrt(fine[0]),
        np.sqrt(fine[1]),
        np.log(fine[2] + 0.004),
        *half.reshape(len(half), -1).take(y // 2 * half.shape[2] + x // 2, axis=1),
        *coarse.reshape(len(coarse), -1).take(y // 4 * coarse.shape[2] + x // 4, axis=1),
    ]
    edges, edge_sums = pool_edges(labels.ravel()[ends], np.array(columns, np.float32).T)
    if features is not None:
        sums, edge_sums = _add_backbone(features, sums, edges, edge_sums)
    return labels, RegionGraph(np.arange(count), sums, edges, edge_sums)


def _gradients(photo: Image.Image, blur: float) -> tuple[Array, Array]:
    """The squared gradients of brightness and of colour."""
    bands = photo.filter(ImageFilter.GaussianBlur(blur)).split()
    colours = opponent_colours(np.moveaxis(np.array([np.asarray(band) for band in bands]), 0, -1))
    squares = _squared_gradient(colours)
    return squares[0], 2 * (squares[1] + squares[2])


def _squared_gradient(maps: Array) -> Array:
    squares = np.zeros_like(maps)
    squares[..., 1:-1, :] = np.square(maps[..., 2:, :] - maps[..., :-2, :])
    squares[..., 1:-1] += np.square(maps[..., 2:] - maps[..., :-2])
    return squares


def _smooth(maps: Array, reach: int) -> Array:
    """A tent filter on the last two axes, about `reach` cells each way; a power of two."""
    padded = np.pad(maps, [(0, 0)] * (maps.ndim - 2) + [(2 * reach - 1, 2 * reach - 1)] * 2, "edge")
    for step in [2**power for power in range(reach.bit_length())] * 2:
        padded = padded[..., step:, :] + padded[..., :-step, :]
        padded = (padded[..., step:] + padded[..., :-step]) / 4
    return padded


def _half_edges(picture: Picture) -> Array:
    light, chroma = _gradients(Image.fromarray(picture.half), 1.3)
    both = np.sqrt(light + chroma)
    # An edge counts for more where it stands out from the edges around it.
    return np.array([np.sqrt(light), np.sqrt(chroma), both / (_smooth(both, 4) + 0.01)])


def _coarse_edges(photo: Image.Image, picture: Picture) -> Array:
    maps = np.vstack(
        [picture.colour, picture.energy / 4, [picture.grain.real / 4, picture.grain.imag / 4]]
    )
    found = []
    for reach in (2, 4):
        squares = _squared_gradient(_smooth(maps, reach))
        kinds = np.array([squares[0], squares[1:3].sum(0), squares[3:6].sum(0), squares[6:].sum(0)])
        both = np.sqrt(kinds[0] + 2 * kinds[1] + kinds[2])
        found += [*np.sqrt(kinds), both / (_smooth(both, 2) + 0.003)]
    return np.array(found)


def _basins(height: Array) -> Array:
    """Each pixel runs down to its lowest neighbour. Those that end in one pit are a basin."""
    rows, columns = height.shape
    # Packing the pixel's index under its height lets one minimum find both, and drains flat areas.
    index = np.arange(height.size, dtype=np.int32).reshape(height.shape)
    bits = height.size.bit_length()
    levels = (1 << (31 - bits)) - 1
    packed = (np.sqrt(np.minimum(_smooth(height, 1), 1)) * levels).astype(np.int32) << bits | index
    lowest = packed.copy()
    for near, far in (np.s_[1:, :-1], np.s_[:-1, 1:]):
        np.minimum(lowest[near], packed[far], out=lowest[near])
        np.minimum(lowest[:, near], packed[:, far], out=lowest[:, near])
    return number_roots((lowest & ((1 << bits) - 1)).ravel().astype(np.intp)).reshape(rows, columns)


def _region_sums(labels: Array, count: int, picture: Picture) -> Array:
    """Totals over every second pixel each way, and one pixel of each basin that those miss."""
    rows, columns = labels.shape
    sampled = np.zeros(labels.shape, bool)
    sampled[::2, ::2] = True
    first = np.zeros(count, np.intp)
    first[labels.ravel()] = np.arange(labels.size)
    sampled.flat[first[np.bincount(labels[::2, ::2].ravel(), minlength=count) == 0]] = True
    pixels = np.flatnonzero(sampled)
    (y, x), region = np.divmod(pixels, columns), labels.ravel()[pixels]
    colour = opponent_colours(
        picture.half.reshape(-1, 3).take(y // 2 * picture.half.shape[1] + x // 2, axis=0)
    )
    cell = y // 4 * picture.grain.shape[1] + x // 4
    energy, grain = picture.energy.reshape(3, -1).take(cell, axis=1), picture.grain.take(cell)
    on_frame = (x == 0) | (y == 0) | (x >= columns - 2) | (y >= rows - 2)
    values = [
        np.ones(len(x)),
        x / columns,
        y / rows,
        *colour,
        *energy,
        grain.real,
        grain.imag,
        *colour**2,
        on_frame,
    ]
    bins = [
        np.minimum(11, 12 * colour[0]).astype(np.intp),
        hue_bins(colour),
        np.clip(2 * energy[1] + 0.6, 0, 7).astype(np.intp),
    ]
    histograms = [
        np.bincount(
            region * (width := part.stop - part.start) + found, minlength=count * width
        ).reshape(count, -1)
        for part, found in zip(HISTOGRAMS, bins, strict=True)
    ]
    totals = np.array([np.bincount(region, row, count) for row in values]).T
    return np.hstack([totals, *histograms], dtype=np.float32, casting="unsafe")


def _add_backbone(
    features: Features, sums: Array, edges: Array, edge_sums: Array
) -> tuple[Array, Array]:
    """Each basin's features, and how fast they change across each edge."""
    tokens = features.grid.reshape(-1, features.layers, features.width)
    tokens = (tokens - tokens.mean(axis=0, dtype=np.float32)).astype(np.float32)
    # Folding the channels keeps angles about as they are, at a quarter of the cost.
    tokens = tokens.reshape(len(tokens), features.layers, -1, FOLDED_WIDTH).sum(axis=2)
    tokens /= np.sqrt(np.vecdot(tokens, tokens))[..., None] + 1e-6
    tokens = tokens.reshape(len(tokens), -1)
    x, y = (sums[:, [X, Y]] / sums[:, AREA, None]).T
    at_basins = interpolation(features, x, y) @ tokens
    change = (at_basins[edges[:, 0]] - at_basins[edges[:, 1]]).reshape(
        len(edges), features.layers, FOLDED_WIDTH
    )
    rows, columns, _ = features.grid.shape
    apart = np.hypot(np.diff(x[edges]) * columns, np.diff(y[edges]) * rows) + 0.1
    rate = np.sqrt(np.vecdot(change, change)) / apart * edge_sums[:, LENGTH, None]
    return np.hstack([sums, at_basins * sums[:, AREA, None]]), np.hstack(
        [edge_sums, rate], dtype=np.float32
    )
