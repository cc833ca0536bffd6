"""The layers that turn the network's states into the potentials of a CRF over stretches."""

from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np

from bownership.arrays import Array
from bownership.models.contour_graph import ContourGraph
from bownership.models.inputs import Inputs, Scaling, cue_count
from bownership.models.network import LayerSizes, Run, across, run_network, weight_shapes
from bownership.networks.gradients import relu, sparse_dot, swap_pairs

# A coupling adds this much where two owners agree, and takes it away where they do not.
_USUAL_COUPLING, _STRONGEST_COUPLING = 3.0, 4.0
OUTPUTS = ("stretch.output", "link.output", "tie.output")


@dataclass(frozen=True)
class Scores:
    owner: Array  # for each stretch, its own log-odds for its first side
    occlusion: Array  # log-odds
    coupling: Array  # for each edge of the graph


def stretch_shapes(size: LayerSizes, scaling: Scaling) -> dict[str, tuple[int, ...]]:
    """The shape of every weight, the network's included."""
    width, half = size.station_width, size.station_width // 2
    return weight_shapes(size, scaling) | {
        "stretch.side": (size.side_width, width),
        "link": (cue_count(scaling, "link"), half),
        "link.stations": (width, half),
        "link.output": (half, 1),
        "tie.mix": (2 * size.side_width, half),
        "tie.bias": (half,),
        "tie.output": (half, 1),
        "stretch.mix": (2 * (width + half), width),
        "stretch.bias": (width,),
        "stretch.output": (width, 2),
    }


def score_stretches(run: Run, inputs: Inputs, graph: ContourGraph) -> Scores:
    weights, states = run.weights, run_network(run, inputs)
    station = states.station + sparse_dot(graph.from_sides, states.side @ weights["stretch.side"])
    ends = sparse_dot(graph.link_ends, station @ weights["link.stations"])
    link = relu(ends + inputs.cues["link"] @ weights["link"])

    def step(own: Array, links: Array) -> Any:
        mixed = run.mix("stretch", own, swap_pairs(own), links, swap_pairs(links))
        return mixed @ weights["stretch.output"]

    owner, occlusion = across(run.by_rows(step, station, sparse_dot(graph.link_ends.T, link)))
    coupling = sparse_dot(graph.from_links, link @ weights["link.output"])[:, 0]
    coupling = coupling + np.float32(_USUAL_COUPLING) * graph.is_within
    tie = run.mix("tie", *(sparse_dot(end, states.side) for end in graph.tie_ends))
    coupling = anp.concatenate([coupling, (tie @ weights["tie.output"]).reshape(-1, 2).sum(axis=1)])
    # Coupled stretches add up their evidence, so each takes its share of the border's.
    return Scores(
        owner + sparse_dot(graph.shares, states.owner),
        occlusion + sparse_dot(graph.shares.sign(), states.occlusion),
        _STRONGEST_COUPLING * anp.tanh(coupling / _STRONGEST_COUPLING),
    )
