"""The small network that turns cues into a score for each border.

Both sides of a border go through the same weights and the score is their difference, so it cannot
depend on which is listed first. Odd cues enter by their size only, and the two directions along
an outline are summed, so mirroring changes nothing either.
"""

from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive

from bownership.arrays import Array
from bownership.cues.patches import DEPTH_UNITS
from bownership.models.inputs import Inputs, Scaling, cue_count

_CHANNEL_DROPOUT = 0.3

Weights = dict[str, Array]


@dataclass(frozen=True)
class Size:
    station_width: int = 64
    station_layers: int = 2
    side_width: int = 96
    side_layers: int = 3
    patch_width: int = 48


def weight_shapes(size: Size, scaling: Scaling, channels: int) -> dict[str, tuple[int, ...]]:
    """The shape of every weight. `channels` is the backbone's, or 0 without one."""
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
    if channels:
        shapes["patch"] = (channels, size.patch_width)
        shapes["patch.station"] = (len(DEPTH_UNITS) * size.patch_width, narrow)
        shapes["patch.region"] = (size.patch_width, wide)
    return shapes


def initial_weights(shapes: dict[str, tuple[int, ...]], rng: np.random.Generator) -> Weights:
    def draw(name: str, shape: tuple[int, ...]) -> Array:
        gain = {"bias": 0.0, "out": 0.3, "output": 0.1}.get(name.rpartition(".")[2], 0.8)
        return rng.normal(0, gain / np.sqrt(shape[0]), shape).astype(np.float32)

    return {name: draw(name, shape) for name, shape in shapes.items()}


def run_network(
    weights: Weights, inputs: Inputs, dropout: float = 0.0, rng: np.random.Generator | None = None
) -> tuple[Array, Array]:
    """(B,) log-odds that the first side owns each border, and (B,) that it is an occlusion."""

    def thin(values: Array) -> Array:
        if rng is None:
            return values
        return values * (
            (rng.random(values.shape, np.float32) >= dropout) / np.float32(1 - dropout)
        )

    cues = inputs.cues
    narrow = weights["odd"].shape[1]
    odd = anp.abs(cues["odd"] @ weights["odd"])
    station = _relu(cues["even"] @ weights["even"] + anp.concatenate([odd, -odd], 1))
    station = station @ weights["station"]
    region = cues["region"] @ weights["region"]
    if inputs.patches is not None:
        values = inputs.patches.values
        if rng is not None:  # whole channels, so that no few of them can identify a photo
            kept = rng.random((values.shape[1], 1)) >= _CHANNEL_DROPOUT
            weights = {
                **weights,
                "patch": weights["patch"] * (kept / np.float32(1 - _CHANNEL_DROPOUT)),
            }
        patch = thin(values @ weights["patch"])
        near = _move(inputs.patches.at_stations, patch).reshape(len(cues["even"]), -1)
        station = station + near @ weights["patch.station"]
        region = region + _move(inputs.patches.over_regions, patch) @ weights["patch.region"]

    for name in _layers(weights, "station"):
        around = anp.concatenate(
            [station, _twins(station), _move(inputs.along_outline, station)], 1
        )
        station = station + _relu(around @ weights[f"{name}.mix"] + weights[f"{name}.bias"])

    side = thin(_move(inputs.station_means, station)) @ weights["pooled"]
    side = side + cues["side"] @ weights["side"] + _move(inputs.side_regions, thin(region))
    for name in _layers(weights, "side"):
        state = _normalise(side)
        arms = _move(inputs.at_ends, (state @ weights[f"{name}.arms"]).reshape(-1, narrow))
        ends = _move(inputs.end_sums, _relu(arms + cues["end"] @ weights[f"{name}.angles"]))
        region = _move(inputs.side_regions, _move(inputs.region_means, state))
        pair = _move(inputs.side_pairs, _move(inputs.pair_means, state))
        around = anp.concatenate([state, _twins(state), region, _twins(region), pair, ends], 1)
        mixed = _relu(around @ weights[f"{name}.mix"] + weights[f"{name}.bias"])
        side = side + thin(mixed) @ weights[f"{name}.out"]

    scores = _normalise(side) @ weights["output"]
    return scores[0::2, 0] - scores[1::2, 0], scores[0::2, 1] + scores[1::2, 1]


def _layers(weights: Weights, level: str) -> list[str]:
    return [f"{level}{n}" for n in range(len(weights)) if f"{level}{n}.mix" in weights]


def _normalise(values: Array) -> Array:
    return values * (anp.mean(values * values, axis=1, keepdims=True) + 1e-4) ** -0.5  # type: ignore[no-any-return]


# autograd's own gradients for these steps are several times slower, or missing for sparse input.
_relu: Any = primitive(lambda values: np.maximum(values, 0))
defvjp(_relu, lambda result, values: lambda gradient: gradient * (values > 0))

_move: Any = primitive(lambda matrix, values: matrix @ values)
defvjp(_move, None, lambda result, matrix, values: lambda gradient: matrix.T @ gradient)

_twins: Any = primitive(lambda values: values[np.arange(len(values)) ^ 1])
defvjp(_twins, lambda result, values: _twins)
