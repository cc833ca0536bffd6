"""What the page can ask to have done to an image's owners. Borders and regions go by number."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from bownership.annotate.carrying import SHORTEST_PART
from bownership.annotate.draft import Draft
from bownership.annotate.marks import UNMARKED, Mark
from bownership.annotate.references import Point, checked, in_mask
from bownership.errors import InputError


class OwnerAction(Struct, frozen=True, tag=str.lower, forbid_unknown_fields=True):
    def apply(self, draft: Draft) -> Draft:
        raise NotImplementedError


class _OnBorder(OwnerAction, frozen=True):
    border: int
    pair: bool = False  # and every other border between its two regions

    def chosen(self, draft: Draft) -> list[int]:
        borders, border = draft.parts.borders, checked(self.border, len(draft.marks))
        return (
            np.flatnonzero(borders.pair == borders.pair[border]).tolist() if self.pair else [border]
        )


class Flip(_OnBorder, frozen=True):
    """A pair goes to the region that owns less of it. "No occlusion" gets its owner back."""

    def apply(self, draft: Draft) -> Draft:
        chosen, shown = self.chosen(draft), draft.decoded[0]
        owned = _owned(draft, chosen)
        if not owned:
            return draft.decided({n: Mark("corrected", shown[n]) for n in chosen})
        # A pair's first region is on the same side of all its borders.
        share = np.average([shown[n] for n in owned], weights=draft.parts.borders.lengths[owned])
        side = int(share < 0.5)
        # A border was split because its owner changes, so the parts beside this must not follow.
        arms = draft.parts.borders.next_arm
        ends = 2 * self.border + np.array([0, 1])
        others = (arms[ends][arms[arms[ends]] == ends] >> 1).tolist()  # where only two meet
        marks = {
            n: Mark("accepted", shown[n])
            for n in others
            if draft.marks[n].status == "predicted" and shown[n] != side
        }
        return draft.decided(marks | {n: draft.marks[n].owned_by(side, shown[n]) for n in owned})


class Confirm(_OnBorder, frozen=True):
    def apply(self, draft: Draft) -> Draft:
        shown = draft.decoded[0]
        marks = {n: draft.marks[n] for n in self.chosen(draft)}
        return draft.decided(
            {n: Mark("accepted", shown[n]) if m.is_unchecked else m for n, m in marks.items()}
        )


class Flatten(_OnBorder, frozen=True):
    """Marks "no occlusion", or takes that back."""

    def apply(self, draft: Draft) -> Draft:
        chosen, marks, shown = self.chosen(draft), draft.marks, draft.decoded[0]
        if _owned(draft, chosen):
            return draft.decided({n: marks[n].flattened(shown[n]) for n in chosen})
        return draft.decided({n: marks[n].unflattened() for n in chosen})


class Unmark(_OnBorder, frozen=True):
    def apply(self, draft: Draft) -> Draft:
        return draft.decided(dict.fromkeys(self.chosen(draft), UNMARKED))


class Order(OwnerAction, frozen=True):
    """Puts a region in front of all its neighbours, behind them or, for None, level with them.

    Where a person has said the opposite of whether there is an occlusion, it takes a second time.
    """

    region: int
    front: bool | None

    def apply(self, draft: Draft) -> Draft:
        borders, shown = draft.parts.borders, draft.decoded[0]
        sides = np.flatnonzero(borders.side_region == checked(self.region, len(borders.regions)))
        wanted = {side >> 1: (side & 1) ^ (not self.front) for side in sides.tolist()}
        marks = {n: draft.marks[n] for n in wanted}
        if self.front is None:
            changed = {n: mark.flattened(shown[n]) for n, mark in marks.items()}
            first = [n for n, mark in marks.items() if mark.is_unchecked]
        else:
            changed = {n: mark.owned_by(wanted[n], shown[n]) for n, mark in marks.items()}
            first = _owned(draft, list(wanted))
        gentle = draft.decided({n: changed[n] for n in first})
        return gentle if gentle.marks != draft.marks else draft.decided(changed)


class Split(OwnerAction, frozen=True):
    border: int
    points: Annotated[list[Point], Meta(min_length=1, max_length=2)]

    def apply(self, draft: Draft) -> Draft:
        border, whole = checked(self.border, len(draft.marks)), draft.image.borders
        cracks = np.flatnonzero(draft.parts.of_crack == border)
        starts = whole.points[cracks + whole.of_crack[cracks]]
        away = np.linalg.norm(starts - in_mask(self.points, draft.image)[:, None], axis=2)
        cuts = np.unique(cracks[away.argmin(axis=1)])
        split = draft.cut_at(cuts)
        lengths = split.parts.borders.lengths[np.unique(split.parts.of_crack[cracks])]
        if len(lengths) == 1 and draft.parts.borders.closed[border]:
            raise InputError("A closed border must be split at two points.")
        if len(lengths) == 1 or lengths.min() < SHORTEST_PART:
            raise InputError("That is too near the end of the border to split it.")
        return split


class Accept(OwnerAction, frozen=True):
    def apply(self, draft: Draft) -> Draft:
        marks = (
            Mark("accepted", side, sure, "unseen") if mark.status == "predicted" else mark
            for mark, side, sure, _ in zip(draft.marks, *draft.decoded, strict=True)
        )
        return replace(draft, marks=tuple(marks))


class Reopen(OwnerAction, frozen=True):
    """Takes back what was accepted unseen or, where nothing was, all that was accepted."""

    def apply(self, draft: Draft) -> Draft:
        unseen = [n for n, mark in enumerate(draft.marks) if mark.basis == "unseen"]
        accepted = [n for n, mark in enumerate(draft.marks) if mark.status == "accepted"]
        if not (unseen or accepted):
            raise InputError("No border here was accepted. Clear labels starts again.")
        return draft.decided(dict.fromkeys(unseen or accepted, UNMARKED))


class Clear(OwnerAction, frozen=True):
    def apply(self, draft: Draft) -> Draft:
        return draft.decided(dict.fromkeys(range(len(draft.marks)), UNMARKED))


class Tag(OwnerAction, frozen=True):
    scene: Literal["indoor", "outdoor"] | None

    def apply(self, draft: Draft) -> Draft:
        return replace(draft, scene=self.scene)


def _owned(draft: Draft, borders: Sequence[int]) -> list[int]:
    return [n for n in borders if draft.marks[n].status != "no-occlusion"]


AnyOwnerAction = Flip | Confirm | Flatten | Unmark | Order | Split | Accept | Reopen | Clear | Tag
