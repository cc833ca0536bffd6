"""A model's CRF for one image, and the owners that it decodes to."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from bownership.arrays import Array, group_means
from bownership.crf import FREE, Potentials, best_labelling
from bownership.crf.inference import Marginals
from bownership.geometry.borders import Borders
from bownership.geometry.cuts import NO_CUTS, Parts, cut_borders, cuts_between

# A split must be expected to put this many more stretches right.
_SPLIT_COST = 1.0


@dataclass(frozen=True)
class Owners:
    parts: Parts
    first_owns: Array  # for each part, the probability that its first side owns it
    occlusion: Array | None


@dataclass(frozen=True)
class Prediction:
    """Each node is a border, or a stretch of one. Label 0 says that its first side owns it."""

    borders: Borders
    node_of_crack: Array
    potentials: Potentials
    occlusion: Array | None  # for each node, a probability
    reasons: Callable[[], dict[str, Array]]  # by group of cues, each node's log-odds for label 0
    infer: Callable[[Potentials, Array | None], Array] = field(default_factory=Marginals)

    def decode(self) -> Owners:
        """With each border split where its owner changes."""
        first_owns = self.infer(self.potentials, None)[:, 0]
        return self._owners(cut_borders(self.borders, self._splits(first_owns)), first_owns)

    def decode_parts(self, parts: Parts, pinned: Array | None = None) -> Owners:
        """For given parts. `pinned` has the side, 0 or 1, that must own each of them, or FREE."""
        if pinned is None:
            return self._owners(parts, self.infer(self.potentials, None)[:, 0])
        lean = np.choose(pinned + 1, [0, 1, -1])[parts.of_crack]
        lean = group_means(self.node_of_crack, lean, len(self.potentials.unary))
        at_nodes = np.where(np.abs(lean) > 0.5, lean < 0, FREE)
        found = self._owners(parts, self.infer(self.potentials, at_nodes)[:, 0])
        first_owns = np.where(pinned == FREE, found.first_owns, 1 - pinned)
        return Owners(parts, first_owns, found.occlusion)

    def over(self, parts: Parts, at_nodes: Array) -> Array:
        """The mean along each part."""
        return parts.means(at_nodes[self.node_of_crack])

    def _owners(self, parts: Parts, first_owns: Array) -> Owners:
        occlusion = None if self.occlusion is None else self.over(parts, self.occlusion)
        return Owners(parts, self.over(parts, first_owns), occlusion)

    def _splits(self, first_owns: Array) -> Array:
        """The cuts that put the most stretches right, less their cost."""
        # In a tiny mask, some stretches are shorter than a crack and have none.
        is_new = np.diff(self.node_of_crack, prepend=-1) > 0
        borders, lean = self.borders, first_owns[self.node_of_crack[is_new]] - 0.5
        node_of_crack, border = np.cumsum(is_new) - 1, borders.of_crack[is_new]
        first = node_of_crack[borders.first_cracks[:-1]]
        last = node_of_crack[borders.first_cracks[1:] - 1]
        minority = np.bincount(border, np.abs(lean)) - np.abs(np.bincount(border, lean))
        is_mixed = minority > _SPLIT_COST * (1 + borders.closed)
        if not is_mixed.any():
            return NO_CUTS
        following = np.arange(1, len(lean) + 1)
        following[last] = np.where(borders.closed, first, -1)
        nodes = np.flatnonzero(is_mixed[border])
        linked = nodes[following[nodes] >= 0]
        edges = np.searchsorted(nodes, np.column_stack([linked, following[linked]]))
        agree = np.broadcast_to(_SPLIT_COST * np.eye(2), (len(edges), 2, 2))
        labels = np.zeros(len(lean), int)
        labels[nodes] = best_labelling(Potentials(lean[nodes, None] * [1, -1], edges, agree))
        return cuts_between(borders, labels[node_of_crack])


def no_owners(borders: Borders) -> Owners:
    """For an image without a border."""
    return Owners(cut_borders(borders, NO_CUTS), np.zeros(0), None)
