"""Carries a training image's targets over to another mask of the same scene."""

import numpy as np

from bownership.arrays import Array, group_means
from bownership.core.example import Example
from bownership.core.labelling import nearest_alike
from bownership.core.targets import Targets
from bownership.cues.stations import place_stations
from bownership.geometry.borders import Borders
from bownership.geometry.outlines import find_outlines
from bownership.models.object_masks import REST

_REACH_UNITS = 7  # how far a rough outline strays


class TargetSource:
    """`objects` numbers the example's regions from 0. Regions with one number are one object."""

    def __init__(self, example: Example, objects: Array) -> None:
        self._borders = borders = example.borders
        self._targets = example.targets
        self.ids = np.where(borders.regions.ids == borders.unlabelled, REST, objects + 1)
        self._side_ids = self.ids[borders.side_region].reshape(-1, 2)
        border, centres, _ = borders.crack_centres()
        is_outline = np.not_equal(*self._side_ids.T)[border]
        owns = self._targets.first_owns[border[is_outline]]
        self.in_front = group_means(
            self._side_ids[border[is_outline]].T.ravel(),
            np.append(owns, 1 - owns),
            len(self.ids) + 1,
        )
        # Along a long border, every few cracks do as well as all.
        place = np.arange(len(border)) - borders.first_cracks[border]
        kept = is_outline & (place % max(1, round(2 * borders.regions.unit)) == 0)
        self._border, self._centres = border[kept], centres[kept]

    def targets_for(self, seen: Borders, ids: Array, placement: Array) -> Targets:
        """Each stretch takes those of the nearest place on its object's own outline.

        `ids` are those of its regions here, and `placement` maps it to the example.
        """
        stations = place_stations(seen, find_outlines(seen))
        x, y = (axis[0, 0::2] for axis in stations.fractions(np.zeros(1)))
        points = (placement @ [x, y, np.ones_like(x)]).T * self._borders.regions.mask.shape[::-1]
        pairs = ids[seen.side_region[stations.side]].reshape(-1, 2)
        theirs, count = self._side_ids[self._border], len(self.ids) + 1
        theirs = np.where(np.isin(theirs, ids), theirs, REST)
        places, reach = np.repeat(self._centres, 2, 0), _REACH_UNITS * self._borders.regions.unit
        sides = (2 * self._border[:, None] + [0, 1]).ravel()
        kinds = (theirs * count + theirs[:, ::-1]).ravel()
        found = nearest_alike(places, kinds, points, pairs @ [count, 1], reach + 1)
        side = np.where(found >= 0, sides[found], -1)
        if (lost := np.flatnonzero(found < 0)).size:  # a gap or an overlap has changed the pair
            second = 1 * (pairs[lost, 0] == REST)
            found = nearest_alike(places, theirs.ravel(), points[lost], pairs[lost, second], reach)
            side[lost] = np.where(found >= 0, sides[found] ^ second, -1)
        return self._targets.at_sides(side)
