"""Lays the labels of `truth/` and `owners.csv` on an image's borders."""

from collections.abc import Sequence

import numpy as np

from bownership.annotate.marks import FLAT
from bownership.arrays import Array
from bownership.core.labelling import Labelling, nearest_cracks
from bownership.core.targets import find_targets
from bownership.geometry.borders import Borders
from bownership.geometry.cuts import cuts_between, spread, without_short_runs

_LEAST_SHARE = 0.2  # of a border, that a labelling must cover to speak for it
_SHORTEST_PART = 8  # cracks


def given_cuts(whole: Borders, labellings: Sequence[Labelling], proposed: Array) -> Array:
    """Where the labels change along a border. One without labels keeps its `proposed` cuts."""
    claims = np.full(len(whole.of_crack), -1)
    for each in (each for each in labellings if len(each.front) and len(whole)):
        crack = nearest_cracks(whole, each.points, np.column_stack([each.front, each.back]))
        side = whole.side_ids[whole.of_crack[crack], 0] != each.front
        own = np.full(len(claims), -1)
        own[crack[crack >= 0]] = np.where(each.occludes, side, FLAT)[crack >= 0]
        claims = np.where(claims < 0, spread(whole, own), claims)
    if claims.max(initial=-1) < 0:
        return proposed
    cuts = cuts_between(whole, without_short_runs(whole, claims, _SHORTEST_PART))
    return np.union1d(cuts, proposed[claims[proposed] < 0])


def given_claims(borders: Borders, labellings: Sequence[Labelling]) -> list[frozenset[int]]:
    """For each border, the sides that a labelling has in front, and FLAT if one has neither."""
    claims: list[frozenset[int]] = [frozenset()] * len(borders)
    for labelling in labellings if len(borders) else ():
        found = find_targets(borders, [labelling], complete=False)
        claim = np.where(found.occludes < 0.5, FLAT, found.first_owns < 0.5)
        covered = np.maximum(found.owner_weight, found.occlusion_weight) >= _LEAST_SHARE
        for border in np.flatnonzero(covered).tolist():
            claims[border] |= {int(claim[border])}
    return claims
