"""The CRF with a node for each stretch of contour, whose label says which side owns it.

Its edges are the links along each region's outline. Within a border, both regions have the same
link, and they make one edge. At a junction, each region links the two borders that it lies between.
Then come the *ties*, from the middle of each border to that of the longest in its pair.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bownership.arrays import Array, offsets_of
from bownership.crf import Potentials
from bownership.models.inputs import Inputs, gather

SIGNS = np.array([1.0, -1.0])  # label 0: the first side owns


@dataclass(frozen=True)
class ContourGraph:
    edges: Array  # (E, 2) stretches
    is_within: Array  # for each edge but the ties, whether it is within one border
    from_sides: csr_array  # stations from their side
    link_ends: csr_array  # links from their two stations; nothing where an outline starts
    from_links: csr_array  # edges from their links, negated where a first side meets a second
    tie_ends: tuple[csr_array, csr_array]  # each tie's sides, from its own border and the longest
    shares: csr_array  # stretches from their border, each an equal share

    def potentials(self, owner: Array, coupling: Array) -> Potentials:
        pairwise = coupling[:, None, None] * np.outer(SIGNS, SIGNS)
        return Potentials(owner[:, None] * SIGNS / 2, self.edges, pairwise)


def contour_graph(inputs: Inputs) -> ContourGraph:
    side, before = inputs.station_side, inputs.station_before
    station, sides, border = np.arange(len(side)), len(inputs.cues["side"]), side[0::2] >> 1
    has_link = before != station
    is_shared = has_link & (before[before ^ 1] == station ^ 1)
    links = np.flatnonzero((before >> 1 != station >> 1) & ~(is_shared & (station & 1 == 1)))
    sign = np.where((links ^ before[links]) & 1, -1, 1)
    counts, longest = np.bincount(border), inputs.longest_of_pair
    ties = np.column_stack([np.arange(len(counts)), longest])[np.arange(len(counts)) != longest]
    middles = offsets_of(counts)[:-1] + counts // 2
    own, theirs = (gather((2 * end[:, None] + [0, 1]).reshape(-1, 1), sides) for end in ties.T)
    return ContourGraph(
        edges=np.vstack([np.column_stack([links, before[links]]) >> 1, middles[ties]]),
        is_within=is_shared[links],
        from_sides=gather(side[:, None], sides),
        link_ends=gather(np.column_stack([station, before]), len(side), has_link[:, None]),
        from_links=gather(
            np.column_stack([links, before[links] ^ 1]),
            len(side),
            np.column_stack([sign, is_shared[links]]),
        ),
        tie_ends=(own, theirs),
        shares=gather(border[:, None], sides // 2, 1 / counts[border, None]),
    )
