"""One image under correction: the model's proposal, and what a person has said about it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Raw

from bownership.annotate.given import given_claims, given_cuts
from bownership.annotate.marks import Mark
from bownership.annotate.proposal import Proposal
from bownership.arrays import Array
from bownership.core.border import Border
from bownership.core.image import SegmentedImage
from bownership.core.matching import describe_unused, match_labels
from bownership.core.ownership_file import encode_points
from bownership.core.result import Ownership
from bownership.crf import FREE
from bownership.geometry.cuts import Parts, cut_borders
from bownership.models.prediction import Owners
from bownership.pipeline.label import DIGITS, assemble


@dataclass(frozen=True)
class Layout:
    """The parts that the borders are cut into. It lasts through any number of marks."""

    proposal: Proposal
    parts: Parts

    @cached_property
    def claims(self) -> list[frozenset[int]]:
        return given_claims(self.parts.borders, self.proposal.given)

    @cached_property
    def blank(self) -> Ownership:
        """A result with each part's regions and points."""
        proposal = self.proposal
        owners = Owners(self.parts, np.ones(len(self.parts.borders)), None)
        return assemble(proposal.image, proposal.model, owners)

    @cached_property
    def encoded_points(self) -> list[Raw]:
        return encode_points(self.blank)


@dataclass(frozen=True)
class Draft:
    layout: Layout
    marks: tuple[Mark, ...]  # for each part
    scene: str | None = None
    earlier: Ownership | None = None  # the saved file, with only what the marks do not say
    notes: tuple[str, ...] = ()  # on saved labels that are not shown

    @classmethod
    def of(cls, proposal: Proposal, saved: Ownership | None) -> Draft:
        """Its parts are those in the saved file or, without one, those of the labels or model."""
        whole = proposal.image.borders
        if saved is None:
            cuts = given_cuts(whole, proposal.given, proposal.owners.parts.cuts)
            layout = Layout(proposal, cut_borders(whole, cuts))
            return cls(layout, tuple(map(Mark.given, layout.claims)))
        found = match_labels(saved, proposal.image)
        layout = Layout(proposal, found.parts)
        marks = [
            # The copies in the file give way to what they were copied from.
            Mark.given(claims)
            if mark.status == "predicted"
            or (mark.basis == "unseen" and len(claims) == 1)
            or (mark.basis == "copied" and proposal.given)
            else mark
            for mark, claims in zip(
                map(Mark.of, found.entries, found.side.tolist(), strict=True),
                layout.claims,
                strict=True,
            )
        ]
        unmatched = [e for e, _ in found.unused if not (e.basis == "copied" and proposal.given)]
        earlier = replace(saved, borders=[], unmatched=unmatched)
        if not any(border.status == "accepted" for border in saved.borders):
            earlier.model = earlier.model_digest = None
        return cls(layout, tuple(marks), saved.scene, earlier, tuple(describe_unused(saved, found)))

    @property
    def image(self) -> SegmentedImage:
        return self.layout.proposal.image

    @property
    def parts(self) -> Parts:
        return self.layout.parts

    @cached_property
    def decoded(self) -> tuple[list[int], list[float], list[float | None]]:
        """With the marks pinned: each part's side in front, its probability, and its occlusion."""
        crf, marks = self.layout.proposal.prediction, self.marks
        if crf is None:
            return [], [], []
        pinned = np.array([mark.side if mark.is_pinned else FREE for mark in marks])
        owners = crf.decode_parts(self.parts, pinned)
        first_owns, occlusion = owners.first_owns, owners.occlusion
        sides: list[int] = (first_owns < 0.5).astype(int).tolist()
        sureness: list[float] = np.maximum(first_owns, 1 - first_owns).round(DIGITS).tolist()
        for index, mark in enumerate(marks):
            if mark.status != "predicted":
                sides[index], sureness[index] = mark.side, mark.probability
        occludes = [None] * len(marks) if occlusion is None else occlusion.round(DIGITS).tolist()
        return sides, sureness, occludes

    @cached_property
    def result(self) -> Ownership:
        blank, earlier = self.layout.blank, self.earlier
        borders = [
            Border(
                b.regions, b.regions[side], sure, b.points, occludes, m.status, None, m.basis, m.was
            )
            for b, m, side, sure, occludes in zip(
                blank.borders, self.marks, *self.decoded, strict=True
            )
        ]
        result = replace(blank, borders=borders, scene=self.scene)
        if earlier:
            result.names = earlier.names | blank.names
            result.labelled_by, result.unmatched = earlier.labelled_by, earlier.unmatched
            if earlier.model_digest:  # its proposals were accepted, which `evaluate` must know
                result.model, result.model_digest = earlier.model, earlier.model_digest
        return result

    def decided(self, marks: Mapping[int, Mark]) -> Draft:
        """With what a person has said of these parts."""
        changed, claims = list(self.marks), self.layout.claims
        for index, mark in marks.items():
            changed[index] = mark.against(claims[index])
        return replace(self, marks=tuple(changed))

    def cut_at(self, cuts: Array) -> Draft:
        """With more cuts. Each new part has the mark of the one that it was in."""
        parts = cut_borders(self.image.borders, np.union1d(self.parts.cuts, cuts))
        was_in = np.empty(len(parts.borders), int)
        was_in[parts.of_crack] = self.parts.of_crack
        marks = tuple(self.marks[index] for index in was_in.tolist())
        return replace(self, layout=Layout(self.layout.proposal, parts), marks=marks)
