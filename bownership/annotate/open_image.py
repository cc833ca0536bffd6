"""One image that is open: it follows its files, and saves each change to them."""

import threading
from contextlib import suppress
from dataclasses import replace

from bownership.annotate import editing
from bownership.annotate.carrying import carried
from bownership.annotate.catalogue import Item
from bownership.annotate.draft import Draft
from bownership.annotate.mask_actions import MaskAction
from bownership.annotate.proposal import Proposal, propose
from bownership.annotate.saved_files import Snapshot
from bownership.annotate.selecting import Selector
from bownership.core.features import FeatureSet
from bownership.core.image import SegmentedImage
from bownership.core.matching import mask_has_changed
from bownership.core.reading import EDITED
from bownership.errors import BownershipError, InputError
from bownership.files.digests import digest_of, versions
from bownership.masks.edited import Edits, read_edits
from bownership.models.base import Model


class ConflictError(BownershipError):
    """What the page shows is no longer what is on disk."""


class OpenImage:
    """For one thread at a time."""

    draft: Draft
    snapshot: Snapshot
    problem: str | None  # why the saved annotation cannot be used
    is_outdated: bool  # its labels were saved for the mask as it was before

    def __init__(self, item: Item, model: Model, features: FeatureSet) -> None:
        self.item, self.files, self._model = item, item.saved_files(), model
        self._features, self._photo = features, versions([item.own.photo])
        self._selector: Selector | None = None
        self._encoding = threading.Lock()
        self._inputs: list[object] | None = None
        self._shape: tuple[object, str] = None, ""
        self.follow(item)

    def follow(self, item: Item) -> None:
        """Read again whatever has changed on disk."""
        inputs, snapshot, self.item = item.inputs(), self.files.snapshot(), item
        if inputs != self._inputs or snapshot.mask != self.snapshot.mask:
            if (photo := versions([item.own.photo])) != self._photo:
                self._features, self._selector, self._photo = {}, None, photo
            self._load(self._proposed(item.sample.read()))
        elif snapshot != self.snapshot:
            self._load(self.draft.layout.proposal)
        self._inputs, self.snapshot = inputs, snapshot

    @property
    def shape(self) -> str:
        """Changes with all that the page draws only once: the photo, regions, names and parts."""
        layout = self.draft.layout
        if self._shape[0] is not layout:
            regions = layout.parts.borders.regions.digest()
            rest = (
                layout.parts.borders.middles().tolist(),
                self.draft.result.names,
                self._photo,
                self._model.digest,
            )
            self._shape = layout, f"{regions}-{digest_of(ascii(rest).encode())}"
        return self._shape[1]

    @property
    def revision(self) -> str:
        return f"{self.shape}/{self.snapshot.digest()}"

    def require(self, revision: str) -> None:
        if revision != self.revision:
            is_same = revision.partition("/")[2] == self.snapshot.digest()
            raise ConflictError(
                "Its mask, photo or model has changed since it was opened."
                if is_same
                else "It was changed in another tab or program."
            )

    def save(self, draft: Draft, mask: bytes | None = None) -> None:
        """It returns only when the files are on disk."""
        if self.problem:
            raise InputError(self.problem)
        self.files.save(draft.result, draft.layout.encoded_points, mask)
        self.draft, self.snapshot, self.is_outdated = draft, self.files.snapshot(), False

    def edit(self, action: MaskAction) -> int:
        """Returns the id of the region that it made or changed."""
        draft, path = self.draft, self.files.mask
        edits = self.edits() or editing.first_edits(draft.image, draft.result, path)
        edited = editing.edited(action, draft.image, edits, path, self.selector)
        if draft.earlier:  # the mask has them now, and one may have been taken away
            draft = replace(draft, earlier=replace(draft.earlier, names={}))
        self.save(carried(draft, self._proposed(edited.image)), edited.content)
        return edited.region

    def drop_edits(self) -> None:
        if not self.snapshot.mask:
            raise InputError("This mask has not been edited.")
        draft, proposal = self.draft, self._proposed(self.item.own.read())
        if proposal.image.mask.shape == draft.image.mask.shape:
            draft = carried(draft, proposal)
        else:
            draft = Draft.of(proposal, draft.result)
        self.files.keep_mask()
        self.save(draft, b"")

    def edits(self) -> Edits | None:
        reading = self.draft.image.reading
        return read_edits(self.files.mask) if reading and reading.kind == EDITED else None

    def selector(self) -> Selector:
        """Any thread may ask, so that other work on the image need not wait for the encoder."""
        image = self.draft.image
        if image.photo is None:
            raise InputError("Selecting an object needs the photo.")
        with self._encoding:
            if self._selector is None:
                self._selector = Selector(image.photo, image.features, self._model.runtime)
            return self._selector

    def notes(self) -> list[str]:
        """What the page does not show, and a person should know."""
        own, draft = self.item.own, self.draft
        others = [path for path in own.annotations if path != self.files.annotation]
        notes = [f"{path.name} is not shown here, and stays as it is" for path in others]
        notes += [*draft.notes, *draft.layout.proposal.notes]
        edits = self.edits()
        with suppress(InputError):
            if (
                edits
                and own.mask
                and own.mask.file_digest() != edits.original.file_digest
                and own.read().mask_digest != edits.original.digest
            ):
                notes.append(f"{own.mask.path.name} has changed since you edited a copy of it")
        return notes

    def _proposed(self, image: SegmentedImage) -> Proposal:
        proposal = propose(self.item.own, replace(image, features=self._features), self._model)
        self._features = proposal.image.features
        return proposal

    def _load(self, proposal: Proposal) -> None:
        self.problem, self.is_outdated = None, False
        try:
            saved = self.files.load()
            self.draft = Draft.of(proposal, saved)
            self.is_outdated = bool(
                saved and saved.labels and mask_has_changed(saved, proposal.image)
            )
        except InputError as error:
            self.draft = Draft.of(proposal, None)
            self.problem = str(error) if error.names_file else f"The saved annotation {error}."
