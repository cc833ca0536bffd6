"""Turns the cues of one or more images into the matrices that the network reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_diag, csr_array

from bownership.arrays import Array, offsets_of
from bownership.backbones.table import BACKBONES
from bownership.cues.groups import CUE_GROUPS
from bownership.cues.patches import Patches
from bownership.cues.tables import Cues

LEVELS = ("even", "odd", "link", "end", "side", "region")

# For each table of cues, (2, cues): their mean and standard deviation in the training data.
Scaling = dict[tuple[str, str], Array]


@dataclass(frozen=True)
class Inputs:
    """Standard scores, a row for each item, and sparse matrices that move values between items."""

    cues: dict[str, Array]
    station_side: Array
    station_before: Array
    along_outline: csr_array  # stations from the stations before and after them
    station_means: csr_array  # sides from their stations
    at_ends: csr_array  # ends from the side, and from the sides that continue it and its twin
    region_means: csr_array  # regions from their sides
    side_regions: csr_array  # sides from their region
    pair_means: csr_array  # one region's part in a pair, from its sides
    side_pairs: csr_array
    longest_of_pair: Array  # (B,) the longest border between the same two regions
    patches: Patches | None


def measure_scaling(samples: Sequence[Cues]) -> Scaling:
    scaling = {}
    for key in sorted({key for cues in samples for key in cues.tables}):
        values = np.hstack([cues.tables[key] for cues in samples if key in cues.tables], dtype="f4")
        spread = values.std(axis=1)
        # Odd cues must stay centred on zero, or mirroring would not just negate them.
        mean = values.mean(axis=1) * (key[0] != "odd")
        scaling[key] = np.array([mean, np.where(spread > 1e-3, spread, 1)], np.float32)
    return scaling


def cue_columns(scaling: Scaling, level: str) -> list[str]:
    """The group of each column at one level: its cues and, unless they are odd, if it is known."""
    return [
        group
        for (at, group), rows in scaling.items()
        for _ in range(rows.shape[1] + (level != "odd") if at == level else 0)
    ]


def cue_count(scaling: Scaling, level: str) -> int:
    return len(cue_columns(scaling, level))


def patch_source(scaling: Scaling) -> tuple[str, str] | None:
    """The first group that has a backbone, and that backbone. The network reads its patches too."""
    sources = ((group, CUE_GROUPS[group].features or "") for _, group in scaling)
    return next(((group, name) for group, name in sources if name in BACKBONES), None)


def prepare_inputs(
    images: Sequence[Cues], scaling: Scaling, hidden: Sequence[Collection[str]]
) -> Inputs:
    """Join images into one graph. `hidden` names the groups of cues to withhold from each."""

    def joined(name: str, counts: list[int]) -> Array:
        starts = offsets_of(np.array(counts))
        return np.concatenate([getattr(c, name) + n for c, n in zip(images, starts, strict=False)])

    stations = [len(cues.station_side) for cues in images]
    sides = [len(cues.side_region) for cues in images]
    regions = [int(cues.side_region.max()) + 1 for cues in images]
    sizes = dict(
        zip(
            LEVELS,
            [stations, stations, stations, [2 * n for n in sides], sides, regions],
            strict=True,
        )
    )
    before, side = joined("station_before", stations), joined("station_side", sides)
    region, pair = joined("side_region", regions), joined("side_pair", sides)
    length = np.concatenate([cues.side_length for cues in images])
    after = np.arange(len(before))
    follows = np.flatnonzero(before != after)
    after[before[follows]] = follows
    return Inputs(
        cues={
            name: _standard_scores(images, scaling, hidden, name, sizes[name]) for name in LEVELS
        },
        station_side=side,
        station_before=before,
        along_outline=gather(np.column_stack([before, after]), len(before), 0.5),
        station_means=_means(side, np.ones(len(side)), sum(sides)),
        at_ends=_at_ends(joined("next_arm", sides)),
        region_means=_means(region, length, sum(regions)),
        side_regions=gather(region[:, None], sum(regions)),
        pair_means=_means(pair, length, len(pair)),
        side_pairs=gather(pair[:, None], len(pair)),
        longest_of_pair=_longest(pair[0::2], length[0::2]),
        patches=_join_patches(images, scaling, hidden),
    )


def _standard_scores(
    images: Sequence[Cues],
    scaling: Scaling,
    hidden: Sequence[Collection[str]],
    level: str,
    sizes: list[int],
) -> Array:
    scores = np.zeros((cue_count(scaling, level), sum(sizes)), np.float32)
    starts = offsets_of(np.array(sizes))
    row = 0
    for key, (mean, spread) in scaling.items():
        if key[0] != level:
            continue
        stop = row + len(mean) + (level != "odd")
        for index, cues in enumerate(images):
            if key in cues.tables and key[1] not in hidden[index]:
                block = scores[row:stop, starts[index] : starts[index + 1]]
                block[: len(mean)] = (cues.tables[key] - mean[:, None]) / spread[:, None]
                block[len(mean) :] = 1
        row = stop
    return np.clip(scores, -6, 6, out=scores).T


def gather(sources: Array, count: int, weight: Array | float = 1.0) -> csr_array:
    """Row i adds up the items `sources[i]`, out of `count`."""
    rows, width = sources.shape
    weights = np.broadcast_to(weight, sources.shape).astype(np.float32).ravel()
    return csr_array((weights, sources.ravel(), np.arange(rows + 1) * width), (rows, count))


def _means(group: Array, weight: Array, count: int) -> csr_array:
    order = np.argsort(group, kind="stable")
    share = (weight / np.bincount(group, weight)[group]).astype(np.float32)
    starts = offsets_of(np.bincount(group, minlength=count))
    return csr_array((share[order], order, starts), (count, len(group)))


def _longest(group: Array, length: Array) -> Array:
    order = np.lexsort((-length, group))
    return np.asarray(order[np.searchsorted(group[order], group)])


def _at_ends(next_arm: Array) -> csr_array:
    side = np.arange(len(next_arm))
    before, after = np.argsort(next_arm) ^ 1, next_arm[side ^ 1]
    sources = np.column_stack([side, before, next_arm, side, after, before[side ^ 1]])
    goes_on = (next_arm != side)[np.column_stack([side, side ^ 1]).ravel()]
    weight = goes_on[:, None] | np.array([True, False, False])
    return gather(3 * sources.reshape(-1, 3) + np.arange(3), 3 * len(side), weight)


def _join_patches(
    images: Sequence[Cues], scaling: Scaling, hidden: Sequence[Collection[str]]
) -> Patches | None:
    if (source := patch_source(scaling)) is None:
        return None
    group, backbone = source
    parts = [cues.patches[backbone] for cues in images]
    known = [np.float32(group not in groups) for groups in hidden]
    return Patches(
        np.concatenate([p.values.reshape(-1, p.values.shape[-1]) for p in parts], dtype=np.float32),
        block_diag([p.at_stations * k for p, k in zip(parts, known, strict=True)], "csr"),
        block_diag([p.over_regions * k for p, k in zip(parts, known, strict=True)], "csr"),
    )
