"""What a model should say about each border of one training image."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array
from bownership.core.labelling import Labelling, nearest_sides, side_pixels
from bownership.geometry.borders import Borders


@dataclass(frozen=True)
class Targets:
    """Each is (B,). A weight runs from 0, for a border that has no label, to 1."""

    first_owns: Array
    owner_weight: Array
    occludes: Array
    occlusion_weight: Array

    def at_sides(self, sides: Array) -> Targets:
        """The targets for borders whose first sides are `sides` here; -1 has no label."""
        border, known = sides >> 1, sides >= 0
        return Targets(
            np.where(sides & 1, 1 - self.first_owns[border], self.first_owns[border]),
            self.owner_weight[border] * known,
            self.occludes[border],
            self.occlusion_weight[border] * known,
        )


def find_targets(borders: Borders, labellings: Sequence[Labelling], complete: bool) -> Targets:
    """Pool several labellings. If they are `complete`, a border left blank is no occlusion."""
    pixels = np.bincount(side_pixels(borders)[0], minlength=2 * len(borders))
    owned, flat = np.zeros((2, len(pixels)))
    for labelling in labellings:
        sides = nearest_sides(borders, labelling)
        for total, rows in ((owned, labelling.occludes), (flat, ~labelling.occludes)):
            total += np.minimum(
                np.bincount(sides[rows & (sides >= 0)], minlength=len(pixels)) / pixels, 1
            )
    count = max(len(labellings), 1)
    with_owner, without = owned[0::2] + owned[1::2], flat[0::2] + flat[1::2]
    if complete:
        without = np.maximum(len(labellings) - with_owner, 0)
    # With no example of "no occlusion", the labelled borders would teach that all are occlusions.
    labelled = with_owner + without
    return Targets(
        first_owns=owned[0::2] / np.maximum(with_owner, 1e-9),
        owner_weight=np.minimum(with_owner / count, 1),
        occludes=with_owner / np.maximum(labelled, 1e-9),
        occlusion_weight=np.minimum(labelled / count, 1) * without.any(),
    )
