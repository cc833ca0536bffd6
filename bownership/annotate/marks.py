"""What a person has said about one border, and how each of their decisions changes that."""

from typing import NamedTuple

from bownership.core.border import Basis, Border, Status

FLAT = 2  # as a claim, beside the sides 0 and 1: neither is in front


class Mark(NamedTuple):
    status: Status = "predicted"
    side: int = 0  # in front. It means nothing while the status, or `was`, is predicted
    probability: float = 1.0  # the model's, if it was accepted unseen
    basis: Basis | None = None
    was: Status | None = None

    @classmethod
    def of(cls, entry: Border | None, side: int) -> Mark:
        if entry is None:
            return UNMARKED
        probability = entry.probability if entry.basis == "unseen" else 1.0
        return cls(entry.status, side, probability, entry.basis, entry.was)

    @classmethod
    def given(cls, claims: frozenset[int]) -> Mark:
        """For the claims of `truth/` and `owners.csv`. Where they differ, the model proposes."""
        if len(claims) != 1:
            return UNMARKED
        [claim] = claims
        if claim == FLAT:
            return cls("no-occlusion", basis="copied")
        return cls("corrected", claim, basis="copied")

    @property
    def is_pinned(self) -> bool:
        return self.status in ("accepted", "corrected")

    @property
    def is_unchecked(self) -> bool:
        return self.status == "predicted" or self.basis == "unseen"

    @property
    def claim(self) -> int:
        return FLAT if self.status == "no-occlusion" else self.side

    def reversed(self) -> Mark:
        """For the same border, traced the other way."""
        return self if self.status == "predicted" else self._replace(side=1 - self.side)

    def owned_by(self, side: int, shown: int) -> Mark:
        """`shown` is the side that the page has in front."""
        if side != shown or self.status == "no-occlusion":
            return Mark("corrected", side)
        return Mark("accepted" if self.is_unchecked else self.status, side)

    def flattened(self, shown: int) -> Mark:
        if self.status == "no-occlusion":
            return self
        return Mark("no-occlusion", shown, was=self.status)

    def unflattened(self) -> Mark:
        if self.status != "no-occlusion":
            return self
        return Mark(self.was, self.side) if self.was in ("accepted", "corrected") else UNMARKED

    def against(self, claims: frozenset[int]) -> Mark:
        """With the basis that it has beside the claims of `truth/` and `owners.csv`."""
        if self.status == "predicted":
            return Mark.given(claims)
        if claims == {self.claim}:
            return Mark.given(claims)._replace(side=self.side, was=self.was)
        return self._replace(basis="overruling") if claims else self


UNMARKED = Mark()
