"""Finds the traced borders that an ownership file's entries lie on.

In the mask that the entries were made for, their ids decide. In a mask that has been edited, or
repaired in another way, they are carried over by position. A traced border is cut where two entries
meet on it.
"""

from dataclasses import dataclass, replace

import numpy as np

from bownership.arrays import Array, members, window_sums
from bownership.core.border import Border
from bownership.core.image import SegmentedImage
from bownership.core.labelling import (
    REACH_PIXELS,
    Labelling,
    nearest_alike,
    nearest_cracks,
    nearest_sides,
)
from bownership.core.meetings import cuts_where_entries_meet
from bownership.core.result import Ownership
from bownership.errors import InputError
from bownership.geometry.borders import Borders
from bownership.geometry.cuts import NO_CUTS, Parts, cut_borders

NO_BORDER = "the mask has no such border there"
OUTVOTED = "a longer label on the same border says otherwise"
_MOVED_UNITS = 8  # how far a repair can move a border: half of a void band, and a little
_EXACT_PIXELS = 0.4  # nearer than the centre of any other crack
_SHORTEST_EXACT = 10  # cracks; fewer can coincide by chance
_HEADING_CRACKS = 4


@dataclass(frozen=True)
class BorderMatch:
    parts: Parts
    entries: list[Border | None]  # for each part, the entry that decides it
    side: Array  # (B,) 0 or 1: the side that is that entry's owner
    unused: list[tuple[Border, str]]  # entries that lie on no border, and why

    def in_front(self) -> Array:
        """(2B,) the sides that own their border."""
        owned = [entry is not None and entry.status != "no-occlusion" for entry in self.entries]
        return np.ravel(np.array(owned, bool)[:, None] & (self.side[:, None] == [0, 1]))

    def flat(self) -> Array:
        """(B,) the borders that are marked "no occlusion"."""
        return np.array([e is not None and e.status == "no-occlusion" for e in self.entries], bool)


def mask_has_changed(saved: Ownership, image: SegmentedImage) -> bool:
    """A file from 0.1.0 has the digest of the repaired mask, and a typed file has none."""
    known = saved.mask_digest in (None, image.mask_digest)
    return not known and saved.mask_digest != image.borders.regions.digest()


def match_labels(saved: Ownership, image: SegmentedImage) -> BorderMatch:
    """Match all but the predicted entries. Refuses labels of which none fits a changed mask."""
    parts, found = _parts(saved, image)
    if found and not saved.unmatched:
        labels = [e if e and e.status != "predicted" else None for e in found.entries]
        return replace(found, entries=labels)
    found = _by_position(saved.labels, saved, image, parts)
    if found.unused and not any(found.entries) and mask_has_changed(saved, image):
        raise another_mask(image)
    return found


def match_borders(saved: Ownership, image: SegmentedImage) -> BorderMatch:
    parts, found = _parts(saved, image)
    return found or _by_position(saved.borders, saved, image, parts)


def another_mask(image: SegmentedImage) -> InputError:
    mask = image.source.mask or "the mask"
    return InputError(f"was made for another mask: {mask} has changed since")


def describe_unused(saved: Ownership, found: BorderMatch) -> list[str]:
    """A line for each entry that is not used."""
    return [
        f'"{saved.describe(entry)}" at {tuple(map(round, entry.middle))} is not used: {why}'
        for entry, why in found.unused
    ]


def _parts(saved: Ownership, image: SegmentedImage) -> tuple[Parts, BorderMatch | None]:
    """The parts that the entries lie on, and the match if they are those parts themselves."""
    parts = cut_borders(image.borders, NO_CUTS)
    if found := _in_traced_order(saved, image, parts):
        return parts, found
    cuts = cuts_where_entries_meet(saved.borders, _scale(saved, image), image.borders)
    parts = cut_borders(image.borders, cuts)
    return parts, _in_traced_order(saved, image, parts)


def _in_traced_order(saved: Ownership, image: SegmentedImage, parts: Parts) -> BorderMatch | None:
    """The usual case needs no search: the entries are the traced borders themselves."""
    borders, entries = parts.borders, saved.borders
    if [list(entry.regions) for entry in entries] != borders.side_ids.tolist():
        return None
    starts = image.in_photo(borders.points[borders.offsets[:-1]])
    if [entry.points[0].tolist() for entry in entries] != starts.tolist():
        return None
    if saved.traced is not borders and mask_has_changed(saved, image):
        return None
    side = np.array([entry.owner != entry.regions[0] for entry in entries], int)
    return BorderMatch(parts, list(entries), side, [])


def _by_position(
    entries: list[Border], saved: Ownership, image: SegmentedImage, parts: Parts
) -> BorderMatch:
    borders, image = parts.borders, replace(image, borders=parts.borders)
    deciding: list[Border | None] = [None] * len(borders)
    side = np.zeros(len(borders), int)
    claims = _claims(entries, saved, image) if entries and len(borders) else []
    reasons: dict[int, str | None] = dict.fromkeys(range(len(entries)), NO_BORDER)
    for index, claimed in claims:
        entry, border = entries[index], claimed >> 1
        if (winner := deciding[border]) is None:
            deciding[border], side[border], winner = entry, claimed & 1, entry
        flat = {each.status == "no-occlusion" for each in (entry, winner)}
        agrees = flat == {True} or (flat == {False} and side[border] == claimed & 1)
        reasons[index] = None if agrees or reasons[index] is None else OUTVOTED
    return BorderMatch(
        parts, deciding, side, [(entries[n], why) for n, why in reasons.items() if why]
    )


def _claims(entries: list[Border], saved: Ownership, image: SegmentedImage) -> list[list[int]]:
    """Each entry's number with each side that it names as an owner, the longest overlap first."""
    borders, changed = image.borders, mask_has_changed(saved, image)
    walk = _walk(entries, saved, image)
    which, cracks = walk.entry, np.bincount(walk.entry)
    if saved.mask_digest is None:  # typed by hand, so its direction means nothing
        sure = sides = nearest_sides(borders, walk.labels)
    else:
        exact, same_pair, same_owner = _sides_at(walk, borders, changed)
        sure = np.where(exact >= 0, exact, same_pair)
        sides = np.where(sure >= 0, sure, same_owner)
    if changed:
        # If most of the entries fit no border, it is another picture, and near misses are chance.
        if np.mean(sides >= 0) < 0.5:
            long = np.bincount(which, exact >= 0) >= _SHORTEST_EXACT
            sure = sides = np.where(long[which], exact, -1)
        sides = np.where((2 * np.bincount(which, sides >= 0) >= cracks)[which], sides, -1)
    rows = sides >= 0
    pairs, claim, votes = np.unique(
        np.column_stack([which, sides])[rows], axis=0, return_inverse=True, return_counts=True
    )
    covers_border = 2 * np.bincount(sides[rows])[pairs[:, 1]] >= borders.lengths[pairs[:, 1] >> 1]
    # A short entry also counts, but not where its end only strays onto the next border.
    sure_votes = np.bincount(claim.ravel(), sure[rows] >= 0, len(pairs))
    enough = np.minimum(np.bincount(which, rows)[pairs[:, 0]] / 2, 4 * _reach(borders))
    kept = covers_border | (sure_votes >= enough)
    return list(pairs[kept][np.argsort(-votes[kept], kind="stable")].tolist())


@dataclass(frozen=True)
class _Walk:
    """The entries in steps of about a pixel of the mask, with the owner on the left."""

    entry: Array  # (N,)
    labels: Labelling
    headings: Array  # (N, 2)


def _walk(entries: list[Border], saved: Ownership, image: SegmentedImage) -> _Walk:
    paths = [entry.owner_path for entry in entries]
    scale = _scale(saved, image)
    starts = np.concatenate([path[:-1] for path in paths]) * scale
    spans = np.concatenate([np.diff(path, axis=0) for path in paths]) * scale
    cracks = np.clip(np.rint(np.abs(spans).sum(axis=1)), 1, sum(image.mask.shape)).astype(int)
    segment, number = members(cracks)
    steps = (spans / cracks[:, None])[segment]
    which = members(np.array([len(path) - 1 for path in paths]))[0][segment]
    front, back = np.array([(entry.owner, entry.behind) for entry in entries])[which].T
    points = starts[segment] + steps * (number[:, None] + 0.5)
    return _Walk(
        which,
        Labelling(points, front, back, np.ones(len(which), bool)),
        window_sums(steps, which, _HEADING_CRACKS),
    )


def _sides_at(walk: _Walk, borders: Borders, changed: bool) -> tuple[Array, Array, Array]:
    """For each point, the owner's side by three tests, each -1 where it finds none.

    It lies exactly on a border of a `changed` mask, whatever its ids; or near a border between the
    same two regions; or near any border of its owner.
    """
    border, centres, steps = borders.crack_centres()
    ids, reach = borders.side_ids, _reach(borders)
    labels, points = walk.labels, walk.labels.points
    theirs = window_sums(steps, border, _HEADING_CRACKS)

    def by_heading(crack: Array) -> Array:
        against = np.vecdot(theirs[crack], walk.headings) < 0
        return np.where(crack >= 0, 2 * border[crack] + against, -1)

    def by_id(crack: Array) -> Array:
        side = 2 * border[crack] + (ids[border[crack], 0] != labels.front)
        # An edit may have given the ids to other regions, so the owner must not have changed sides.
        return np.where((crack >= 0) & ((side == by_heading(crack)) | (not changed)), side, -1)

    anywhere = np.zeros(len(border)), np.zeros(len(points))
    exact = nearest_alike(centres, anywhere[0], points, anywhere[1], _EXACT_PIXELS)
    same_pair = nearest_cracks(borders, points, np.column_stack([labels.front, labels.back]), reach)
    region = np.unique(np.append(ids[border].T, labels.front), return_inverse=True)[1]
    both_sides, owners = np.split(region, [2 * len(border)])
    same_owner = nearest_alike(np.tile(centres, (2, 1)), both_sides, points, owners, reach)
    same_owner = np.where(same_owner >= 0, same_owner % len(border), -1)
    return (
        by_heading(exact if changed else np.full_like(exact, -1)),
        by_id(same_pair),
        by_id(same_owner),
    )


def _scale(saved: Ownership, image: SegmentedImage) -> Array:
    """From the file's pixels to the mask's."""
    return np.asarray(np.divide(image.mask.shape[::-1], saved.size or image.size))


def _reach(borders: Borders) -> float:
    return max(REACH_PIXELS, _MOVED_UNITS * borders.regions.unit)
