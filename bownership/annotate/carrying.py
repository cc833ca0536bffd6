"""Keeps a person's marks on the borders that remain when the mask is edited."""

from dataclasses import replace

import numpy as np

from bownership.annotate.draft import Draft, Layout
from bownership.annotate.marks import UNMARKED, Mark
from bownership.annotate.proposal import Proposal
from bownership.arrays import Array, group_means, window_sums
from bownership.core.labelling import nearest_alike, nearest_cracks
from bownership.geometry.borders import Borders
from bownership.geometry.cuts import cut_borders, cuts_between, spread, without_short_runs

SHORTEST_PART = 5  # cracks. The ownership file could not place the ends of a shorter one
_MOVED_UNITS, _REDRAWN_UNITS = 8, 3  # between the same two regions, and with only one the same
_STRAY_UNITS = 8  # a near match that is shorter than this is chance
_HEADING_CRACKS = 4


def carried(draft: Draft, proposal: Proposal) -> Draft:
    """`proposal` is for the edited mask, which has the same size."""
    old, new = draft.parts.borders, proposal.image.borders
    if not len(old) or not len(new):
        fresh = Draft.of(proposal, None)
        return replace(draft, layout=fresh.layout, marks=fresh.marks)
    side, is_exact = _old_sides(old, new)
    marks, kind = _marks_at(draft, new, side, is_exact)
    cuts = np.union1d(
        cuts_between(new, kind), _old_splits(draft, new, np.where(is_exact, side, -1))
    )
    # The model splits only a border that is new, and has no mark.
    is_settled = np.bincount(new.of_crack, kind > 0) > 0
    is_settled |= np.bincount(new.of_crack, ~is_exact) == 0
    is_settled[new.of_crack[cuts]] = True
    proposed = proposal.owners.parts.cuts
    cuts = np.union1d(cuts, proposed[~is_settled[new.of_crack[proposed]]])
    layout = Layout(proposal, cut_borders(new, cuts))
    kinds = np.empty(len(layout.parts.borders), int)
    kinds[layout.parts.of_crack] = kind
    kept = map(_beside_claims, (marks[each] for each in kinds.tolist()), layout.claims, strict=True)
    return replace(draft, layout=layout, marks=tuple(kept))


def _old_splits(draft: Draft, new: Borders, side: Array) -> Array:
    """The cuts within the borders that are just as they were, whatever their parts' marks."""
    old = draft.image.borders
    whole_of = np.full(len(draft.marks) + 1, -1)
    whole_of[draft.parts.of_crack] = old.of_crack
    whole = whole_of[side >> 1]
    is_changed = np.bincount(new.of_crack, whole != whole[new.first_cracks[new.of_crack]]) > 0
    first = whole[new.first_cracks[:-1]]
    is_changed |= (first < 0) | (old.lengths[first] != new.lengths)
    return cuts_between(new, np.where(is_changed[new.of_crack], 0, side >> 1))


def _beside_claims(mark: Mark, claims: frozenset[int]) -> Mark:
    """A copy stands by itself once `truth/` and `owners.csv` no longer reach its border."""
    if mark.basis == "unseen":
        return Mark.given(claims) if len(claims) == 1 else mark
    return mark._replace(basis=None).against(claims)


def _marks_at(draft: Draft, new: Borders, side: Array, is_exact: Array) -> tuple[list[Mark], Array]:
    """The distinct marks, of which the first is none, and the number of each new crack's."""
    numbers = {UNMARKED: 0}
    both_ways = (each for mark in draft.marks for each in (mark, mark.reversed()))
    of_side = np.array([*(numbers.setdefault(mark, len(numbers)) for mark in both_ways), -1])
    # Where a border has only been pushed out of reach in places, its mark goes on through them.
    old_ids = draft.parts.borders.side_ids.ravel()[np.column_stack([side, side ^ 1])]
    is_same = (side >= 0) & (old_ids == new.side_ids[new.of_crack]).all(axis=1)
    has_moved = (group_means(new.of_crack, is_same, len(new)) >= 0.5)[new.of_crack]
    kind = np.where(has_moved, spread(new, of_side[side]), np.maximum(of_side[side], 0))
    stray = max(SHORTEST_PART, _STRAY_UNITS * new.regions.unit)
    weights = np.where(is_exact, stray / SHORTEST_PART, 1)
    kind = without_short_runs(new, kind, stray - 1e-6, weights)
    # A short new border lies near others all along.
    is_chance = np.bincount(new.of_crack, is_exact | is_same) == 0
    is_chance &= new.lengths < 2 * stray
    return list(numbers), np.where(is_chance[new.of_crack], 0, kind)


def _old_sides(old: Borders, new: Borders) -> tuple[Array, Array]:
    """For each new crack, the old side that ran along it or -1, and whether it ran just there."""
    (part, places, steps), (border, centres, headings) = old.crack_centres(), new.crack_centres()
    ids, unit = new.side_ids[border], new.regions.unit

    keys, wanted = ((2 * each).astype(np.int64) @ [1, 2**31] for each in (places, centres))
    order = np.argsort(keys)
    crack = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
    is_exact = keys[crack] == wanted
    side = np.where(is_exact, 2 * part[crack] + (np.vecdot(steps[crack], headings) < 0), -1)
    if is_exact.all():
        return side, is_exact

    rest = np.flatnonzero(side < 0)
    crack = nearest_cracks(old, centres[rest], ids[rest], max(2, _MOVED_UNITS * unit))
    found = 2 * part[crack] + (old.side_ids[part[crack], 0] != ids[rest, 0])
    side[rest] = np.where(crack >= 0, found, -1)

    # As when an object is drawn again, nearly along its old outline.
    steps, headings = (
        window_sums(*each, _HEADING_CRACKS) for each in ((steps, part), (headings, border))
    )
    for hand in (0, 1):
        rest = np.flatnonzero(side < 0)
        regions = np.unique(np.append(old.side_ids[part].T, ids[rest, hand]), return_inverse=True)[
            1
        ]
        theirs, own = np.split(regions, [2 * len(part)])
        reach = max(2, _REDRAWN_UNITS * unit)
        near = nearest_alike(np.tile(places, (2, 1)), theirs, centres[rest], own, reach)
        old_hand, crack = np.divmod(near, len(part))
        is_against = np.vecdot(steps[crack], headings[rest]) < 0
        fits = (near >= 0) & (is_against == (old_hand != hand))
        side[rest] = np.where(fits, 2 * part[crack] + is_against, -1)
    return side, is_exact
