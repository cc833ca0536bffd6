"""The small network that passes cues along outlines, across borders and round junctions.

Both sides of a border go through the same weights and the score is their difference, so it cannot
depend on which is listed first. Odd cues enter by their size only, and the two directions along
an outline are summed, so mirroring changes nothing either.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np

from bownership.arrays import Array
from bownership.backbones.table import BACKBONES
from bownership.cues.patches import DEPTH_UNITS
from bownership.models.inputs import LEVELS, Inputs, Scaling, cue_columns, cue_count, patch_source
from bownership.networks.gradients import relu, sparse_dot, swap_pairs
from bownership.networks.optimiser import Weights

_CHANNEL_DROPOUT = 0.3
_BLOCK_ROWS = 1024  # even, so that twins stay together


@dataclass(frozen=True)
class LayerSizes:
    station_width: int = 64
    station_layers: int = 2
    side_width: int = 96
    side_layers: int = 3
    patch_width: int = 48


def weight_shapes(size: LayerSizes, scaling: Scaling) -> dict[str, tuple[int, ...]]:
    """The shape of every weight."""
    narrow, wide = size.station_width, size.side_width
    shapes: dict[str, tuple[int, ...]] = {
        "even": (cue_count(scaling, "even"), 2 * narrow),
        "odd": (cue_count(scaling, "odd"), narrow),
        "station": (2 * narrow, narrow),
        "pooled": (narrow, wide),
        "side": (cue_count(scaling, "side"), wide),
        "region": (cue_count(scaling, "region"), wide),
        "output": (wide, 2),
    }
    for layer in range(size.station_layers):
        shapes[f"station{layer}.mix"] = (3 * narrow, narrow)
        shapes[f"station{layer}.bias"] = (narrow,)
    for layer in range(size.side_layers):
        shapes[f"side{layer}.arms"] = (wide, 3 * narrow)
        shapes[f"side{layer}.angles"] = (cue_count(scaling, "end"), narrow)
        shapes[f"side{layer}.mix"] = (5 * wide + narrow, wide)
        shapes[f"side{layer}.bias"] = (wide,)
        shapes[f"side{layer}.out"] = (wide, wide)
    if source := patch_source(scaling):
        shapes["patch"] = (BACKBONES[source[1]]().channels, size.patch_width)
        shapes["patch.station"] = (len(DEPTH_UNITS) * size.patch_width, narrow)
        shapes["patch.region"] = (size.patch_width, wide)
    return shapes


def widened(weights: Weights, before: Scaling, after: Scaling) -> Weights:
    """The same network, reading more groups of cues. The new ones start with no effect."""
    known, wider = {group for _, group in before}, dict(weights)
    for name, values in weights.items():
        if (level := "end" if name.endswith(".angles") else name) in LEVELS:
            is_old = [group in known for group in cue_columns(after, level)]
            wider[name] = np.zeros((len(is_old), values.shape[1]), values.dtype)
            wider[name][is_old] = values
    return wider


@dataclass(frozen=True)
class States:
    station: Array  # (N, station_width)
    side: Array  # (2B, side_width)
    owner: Array  # (B,) log-odds that the first side owns each border
    occlusion: Array  # (B,) log-odds


def run_network(run: Run, inputs: Inputs) -> States:
    weights = run.weights
    cues = inputs.cues
    station = run.by_rows(run.read_stations, cues["even"], cues["odd"])
    region = cues["region"] @ weights["region"]
    if inputs.patches is not None:
        # Whole channels are dropped too, so that no few of them can identify a photo.
        kept = run.drop(np.ones((len(weights["patch"]), 1), np.float32), _CHANNEL_DROPOUT)
        patch = run.drop(inputs.patches.values @ (weights["patch"] * kept))
        near = sparse_dot(inputs.patches.at_stations, patch).reshape(len(station), -1)
        station = station + near @ weights["patch.station"]
        region = region + sparse_dot(inputs.patches.over_regions, patch) @ weights["patch.region"]
    for name in _layers(weights, "station"):
        station = run.mix_stations(name, station, inputs)
    side = run.drop(sparse_dot(inputs.station_means, station)) @ weights["pooled"]
    side = side + cues["side"] @ weights["side"] + sparse_dot(inputs.side_regions, run.drop(region))
    for name in _layers(weights, "side"):
        side = run.mix_sides(name, side, inputs)
    side = run.by_rows(_normalise, side)
    return States(station, side, *across(side @ weights["output"]))


def across(scores: Array) -> tuple[Array, Array]:
    """From two scores for each of two twins, the log-odds of ownership and of occlusion."""
    return scores[0::2, 0] - scores[1::2, 0], scores[0::2, 1] + scores[1::2, 1]


@dataclass(frozen=True)
class Run:
    weights: Weights
    dropout: float = 0.0
    rng: np.random.Generator | None = None  # only in training

    def read_stations(self, even: Array, odd: Array) -> Any:
        size = anp.abs(odd @ self.weights["odd"])
        both_ways = relu(even @ self.weights["even"] + anp.concatenate([size, -size], 1))
        return both_ways @ self.weights["station"]

    def mix_stations(self, name: str, station: Array, inputs: Inputs) -> Array:
        def step(rows: Array, along_outline: Any) -> Any:
            return rows + self.mix(name, rows, swap_pairs(rows), sparse_dot(along_outline, station))

        return self.by_rows(step, station, inputs.along_outline)

    def mix_sides(self, name: str, side: Array, inputs: Inputs) -> Array:
        angles, out = self.weights[f"{name}.angles"], self.weights[f"{name}.out"]
        state = self.by_rows(_normalise, side)
        arms = (state @ self.weights[f"{name}.arms"]).reshape(-1, angles.shape[1])
        regions, pairs = (
            sparse_dot(inputs.region_means, state),
            sparse_dot(inputs.pair_means, state),
        )

        def step(rows: Array, own: Array, end: Array, at_ends: Any, *spread: Any) -> Any:
            ends = (
                relu(sparse_dot(at_ends, arms) + end @ angles).reshape(len(own), 2, -1).sum(axis=1)
            )
            region, pair = map(sparse_dot, spread, (regions, pairs), strict=True)
            mixed = self.mix(name, own, swap_pairs(own), region, swap_pairs(region), pair, ends)
            return rows + self.drop(mixed) @ out

        links = (inputs.at_ends, inputs.side_regions, inputs.side_pairs)
        return self.by_rows(step, side, state, inputs.cues["end"], *links)

    def by_rows(self, step: Callable[..., Array], *tables: Any) -> Array:
        """`step(*tables)`, a block at a time, so that a large image's work stays in the cache.

        Each table has one or more rows for each row of the first.
        """
        count = tables[0].shape[0]
        if self.rng is not None or count <= 2 * _BLOCK_ROWS:
            return step(*tables)
        for start in range(0, count, _BLOCK_ROWS):
            rows = np.array([start, start + _BLOCK_ROWS])
            block = step(*(table[slice(*rows * (table.shape[0] // count))] for table in tables))
            if not start:
                result = np.empty((count, block.shape[1]), block.dtype)
            result[slice(*rows)] = block
        return result

    def drop(self, values: Array, share: float | None = None) -> Array:
        if self.rng is None:
            return values
        share = self.dropout if share is None else share
        return values * (
            (self.rng.random(values.shape, np.float32) >= share) / np.float32(1 - share)
        )

    def mix(self, name: str, *parts: Array) -> Any:
        joined = anp.concatenate(parts, 1)
        return relu(joined @ self.weights[f"{name}.mix"] + self.weights[f"{name}.bias"])


def _layers(weights: Weights, level: str) -> list[str]:
    return [f"{level}{n}" for n in range(len(weights)) if f"{level}{n}.mix" in weights]


def _normalise(values: Array) -> Any:
    mean = np.full((values.shape[1], 1), 1 / values.shape[1], np.float32)
    return values * ((values * values) @ mean + 1e-4) ** -0.5
