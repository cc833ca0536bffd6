"""Finds where labels say that a traced border is split."""

from collections.abc import Sequence

import numpy as np

from bownership.arrays import Array
from bownership.core.border import Border
from bownership.core.labelling import REACH_PIXELS, nearest_cracks, number_pairs
from bownership.geometry.borders import Borders
from bownership.geometry.cuts import NO_CUTS, cuts_at


def cuts_where_entries_meet(entries: Sequence[Border], scale: Array, borders: Borders) -> Array:
    """Where two entries between the same regions end together, away from the border's own ends.

    `scale` takes their points to the mask's pixels.
    """
    if len({frozenset(entry.regions) for entry in entries}) == len(entries) or not len(borders):
        return NO_CUTS
    from scipy.spatial import KDTree  # slow to import

    ends = np.array([entry.points[[0, -1]] for entry in entries]).reshape(-1, 2) * scale
    inner = np.array([entry.points[[1, -2]] for entry in entries]).reshape(-1, 2) * scale
    ids = np.repeat([entry.regions for entry in entries], 2, axis=0)
    apart = np.column_stack([ends, 2 * REACH_PIXELS * number_pairs(ids)])
    near = KDTree(apart).query_pairs(REACH_PIXELS, output_type="ndarray")
    near = near[near[:, 0] >> 1 != near[:, 1] >> 1]
    # Each meeting is placed by one of its two ends: where an entry starts, if one does.
    meeting = np.unique(np.where(near[:, 0] & 1, near[:, 1], near[:, 0]))
    way = (inner - ends)[meeting]
    way /= np.abs(way).sum(axis=1, keepdims=True) + 1e-9
    # Half a pixel inside the entry there is one crack, even where the border crosses itself.
    crack = nearest_cracks(borders, ends[meeting] + way / 2, ids[meeting])
    meeting, crack = meeting[crack >= 0], crack[crack >= 0]
    border = borders.of_crack[crack]
    start, stop = (borders.points[crack + border + step] - ends[meeting] for step in (0, 1))
    steps = crack - borders.first_cracks[border] + (np.hypot(*stop.T) < np.hypot(*start.T))
    return cuts_at(borders, border, steps)
