"""A folder's images by name, each with the files that `annotate` saves for it."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from bownership.annotate.saved_files import SavedFiles
from bownership.core.features import FeatureSet
from bownership.core.reading import MaskOptions
from bownership.datasets.label_files import attach_labels
from bownership.datasets.layout import DataFolder
from bownership.datasets.listing import list_folder, with_edited_masks
from bownership.datasets.mask_users import MaskUsers
from bownership.datasets.samples import Sample
from bownership.errors import InputError
from bownership.files.digests import versions
from bownership.files.label_signs import holds_labels
from bownership.pipeline.segment_files import SegmentJob
from bownership.segmenters.base import Segmenter


@dataclass(frozen=True)
class Item:
    own: Sample  # with the user's own mask
    edited_mask: Path
    default_annotation: Path

    @property
    def sample(self) -> Sample:
        return (
            self.own.with_edited_mask(self.edited_mask) if self.edited_mask.exists() else self.own
        )

    def saved_files(self) -> SavedFiles:
        """Of several annotations, the first that holds labels."""
        found = [path for path in self.own.annotations if path.exists()]
        labelled = filter(holds_labels, found) if len(found) > 1 else ()
        return SavedFiles([*labelled, *found, self.default_annotation][0], self.edited_mask)

    def inputs(self) -> list[object]:
        """Changes when the photo, the user's own mask, or the given labels may have."""
        own = self.own
        files = [own.photo, *(own.mask.files() if own.mask else ()), *own.truth_maps]
        return [versions(files), own.owner_rows, own.mask and own.mask.collection_digest]

    def state(self) -> list[object]:
        """Changes when anything about the image may have."""
        saved = [*self.own.annotations, self.default_annotation, self.edited_mask]
        return [self.inputs(), versions(saved)]


class Catalogue:
    """An image's *key* is its name as it goes in an address, since a name need not be Unicode."""

    def __init__(
        self, folder: Path, masks: Path | None, options: MaskOptions, segmenter: Segmenter
    ) -> None:
        self.layout, self._masks, self._options = DataFolder(folder), masks, options
        self._segmenter, self._listing = segmenter, threading.Lock()
        self._list()

    def refresh(self) -> None:
        """List the folder again if a file for many images has changed."""
        with self._listing:
            if versions(self._shared) != self._versions:
                self._list()

    def item(self, key: str) -> Item:
        if key not in self.items:
            raise InputError("The folder has no image of this name any more.")
        return self.items[key]

    def with_mask(self, key: str) -> tuple[Item, FeatureSet]:
        """With a mask made for it if it has none, and any features that this took."""
        item = self.item(key)
        photo, own, features = item.own.photo, item.own, None
        homes = [self.layout.root.resolve(), *([photo.parent.resolve()] if photo else [])]
        if photo and not any(map(photo.resolve().is_relative_to, homes)):
            raise InputError(f"{photo}: is a link that leads out of the folder; copy the photo in")
        if item.sample.mask is None:
            job = SegmentJob(self.layout.masks, self._segmenter, users=self._users)
            features = job.update(own)
            item = self.items[key] = replace(item, own=own.with_mask(job.path(own)))
        return item, features or {}

    def _list(self) -> None:
        layout = self.layout
        listing = list_folder(layout.root, self._masks, self._options)
        edited = with_edited_masks(listing, layout.root).samples
        collections = {s.mask.path for s in listing.samples if s.mask and s.mask.collection_digest}
        shared = [layout.owners, layout.scenes, layout.truth, *collections]
        before = versions(shared)
        self.items = {
            quote(own.name, errors="surrogateescape"): Item(
                own,
                latest.mask.path
                if latest.mask and latest.mask is not own.mask
                else layout.edited_mask(own.name),
                layout.annotation(own.name),
            )
            for own, latest in zip(attach_labels(listing.samples, layout.root), edited, strict=True)
        }
        self.notes = replace(listing, samples=edited).lines(segmented=True)
        self._shared, self._versions, self._users = shared, before, MaskUsers()
