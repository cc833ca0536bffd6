"""A folder under annotation: its images, their saved files, and the order to visit them in."""

import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bownership import drawing
from bownership.annotate import draft
from bownership.annotate.draft import Draft, Marks
from bownership.annotate.saved_file import SavedFile
from bownership.core.features import FeatureSet
from bownership.core.matching import describe_unused
from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions
from bownership.core.result import Ownership
from bownership.datasets.label_files import attach_labels
from bownership.datasets.layout import DataFolder
from bownership.datasets.listing import list_folder
from bownership.datasets.samples import Sample
from bownership.errors import BownershipError, InputError
from bownership.files.label_signs import holds_labels
from bownership.files.markup import jpeg_bytes
from bownership.files.outputs import Guard, OutputKind, Rule, prepare_folder
from bownership.models.base import Model
from bownership.pipeline.folder_run import stamp
from bownership.pipeline.segment_files import SegmentJob
from bownership.segmenters.table import segmenter_for

_BOOKMARK = OutputKind("bookmark", sealed=False)
_OPEN_DRAFTS = 4
_PHOTO_SIDE = 4096


class ConflictError(BownershipError):
    """What the page shows is no longer what is on disk."""


class Workspace:
    """Safe to use from several threads. Images are named by their place in the folder."""

    def __init__(
        self,
        folder: Path,
        model: Model,
        masks: Path | None = None,
        options: MaskOptions = DEFAULT_OPTIONS,
    ) -> None:
        self.folder, self.model, self._layout = folder, model, DataFolder(folder)
        listing = list_folder(folder, masks, options)
        self.samples, self.notes = attach_labels(listing.samples, folder), listing.lines(True)
        # Images are named by their place, so a page must not go on with an older list.
        self.listing_digest = stamp([sample.name for sample in self.samples])
        self._bookmark = Guard(Rule.FORCE).claim(
            self._layout.annotations / ".last-opened", _BOOKMARK
        )
        prepare_folder(self._layout.annotations)
        self._lock, self._segmenting = threading.RLock(), threading.Lock()
        self._drafts: OrderedDict[int, tuple[str, Draft]] = OrderedDict()
        self._files: dict[int, SavedFile] = {}
        self._progress = ["unknown" if sample.annotations else "new" for sample in self.samples]
        self._doubt: list[float | None] = [None] * len(self.samples)
        self.surveyed = threading.Event()

    def survey(self, stop: threading.Event) -> None:
        """Find how far each image has got, and then how unsure the model is of it."""
        for index in (i for i, progress in enumerate(self._progress) if progress == "unknown"):
            with self._lock:
                try:
                    self._note_progress(index, self._file(index).load())
                except BownershipError:
                    self._progress[index] = "faulty"
        for index in range(len(self.samples)):
            if stop.is_set():
                return
            try:
                if self._progress[index] != "done":
                    self._doubt[index] = round(self._predicted(*self._sample(index)).doubt(), 4)
            except BownershipError:
                self._progress[index] = "faulty"
        self.surveyed.set()

    def listing(self) -> dict[str, Any]:
        names = [sample.name for sample in self.samples]
        last = None
        with suppress(OSError, ValueError):
            last = names.index(self._bookmark.path.read_text("utf-8", "surrogateescape"))
        return {
            "folder": self.folder.resolve().name,
            "names": names,
            "digest": self.listing_digest,
            "progress": self._progress,
            "doubt": self._doubt,
            "surveyed": self.surveyed.is_set(),
            "last": last,
        }

    def open(self, index: int) -> dict[str, Any]:
        with self._lock:
            current, revision = self._draft(index), self._revision(index)
            (marks, found), problem, saved = current.marks_in(None), None, None
            try:
                if saved := self._file(index).load():
                    marks, found = current.marks_in(saved)
            except InputError as error:
                problem = str(error) if error.names_file else f"The saved annotation {error}."
            result = _with_earlier(current.result(marks, found.parts), None if problem else saved)
            self._bookmark.write(self.samples[index].name.encode(errors="surrogateescape"))
        others = [p for p in self.samples[index].annotations if p != self._file(index).path]
        notes = [f"{path.name} is not shown here, and stays as it is" for path in others]
        notes += describe_unused(saved, found) if saved else []
        return {
            "size": current.image.size,
            "borders": draft.shapes(result, current.image.size),
            "listed_scene": self.samples[index].scene,
            "problem": problem,
            "notes": notes,
            "reading": str(current.image.reading),
            "revision": revision,
            **draft.state(result),
        }

    def photo(self, index: int) -> bytes:
        with self._lock:
            image = self._draft(index).image
        return jpeg_bytes(image.photo or drawing.shade_regions(image.mask), _PHOTO_SIDE)

    def change(self, index: int, revision: str, marks: Marks) -> dict[str, Any]:
        """Decode again with `marks` pinned, and save. It returns only when the file is on disk."""
        with self._lock:
            current, file = self._unchanged_draft(index, revision), self._file(index)
            saved = file.load()
            found = current.marks_in(saved)[1]
            result = _with_earlier(current.result(marks, found.parts), saved)
            result.unmatched = [entry for entry, _ in found.unused]
            file.save(result)
            self._note_progress(index, result)
            return {
                "revision": self._revision(index),
                "progress": self._progress[index],
                **draft.state(result),
            }

    def set_aside(self, index: int, revision: str) -> None:
        """Keep an annotation that no longer fits under another name, so work can start again."""
        with self._lock:
            self._unchanged_draft(index, revision)
            self._file(index).set_aside()
            self._progress[index] = "new"

    def _unchanged_draft(self, index: int, revision: str) -> Draft:
        current = self._draft(index)
        mask, _, saved = self._revision(index).partition("/")
        if not revision.startswith(f"{mask}/"):
            raise ConflictError("This image's mask has changed since it was opened.")
        if revision != f"{mask}/{saved}":
            raise ConflictError("This image was changed in another tab or program.")
        return current

    def _revision(self, index: int) -> str:
        return f"{self._drafts[index][1].image.mask_digest}/{self._file(index).digest()}"

    def _draft(self, index: int) -> Draft:
        sample, features = self._sample(index)
        if sample.mask and sample.mask.entry:
            sample = self.samples[index] = sample.with_fresh_entry()
        digest = sample.mask.digest() if sample.mask else ""
        if index not in self._drafts or self._drafts[index][0] != digest:
            self._drafts[index] = digest, self._predicted(sample, features)
        self._drafts.move_to_end(index)
        if len(self._drafts) > _OPEN_DRAFTS:
            self._drafts.popitem(last=False)
        return self._drafts[index][1]

    def _predicted(self, sample: Sample, features: FeatureSet | None) -> Draft:
        return Draft(replace(sample.read(), features=features or {}), self.model)

    def _sample(self, index: int) -> tuple[Sample, FeatureSet | None]:
        """The sample, with a mask made for it if it has none, and any features that this took."""
        photo, features = self.samples[index].photo, None
        homes = [self.folder.resolve(), *([photo.parent.resolve()] if photo else [])]
        if photo and not any(map(photo.resolve().is_relative_to, homes)):
            raise InputError(f"{photo}: is a link that leads out of the folder; copy the photo in")
        if self.samples[index].mask is None:
            with self._segmenting:
                job = SegmentJob(self._layout.masks, segmenter_for(self.model))
                features = job.update(self.samples[index])
                self.samples[index] = self.samples[index].with_mask(job.path(self.samples[index]))
        return self.samples[index], features

    def _file(self, index: int) -> SavedFile:
        """Of several, the first that holds labels."""
        if index not in self._files:
            sample = self.samples[index]
            paths = [*filter(holds_labels, sample.annotations), *sample.annotations]
            self._files[index] = SavedFile(
                paths[0] if paths else self._layout.annotation(sample.name)
            )
        return self._files[index]

    def _note_progress(self, index: int, saved: Ownership | None) -> None:
        predicted = [border.status == "predicted" for border in saved.borders] if saved else [True]
        self._progress[index] = (
            "done" if not any(predicted) else "new" if all(predicted) else "started"
        )


def _with_earlier(result: Ownership, saved: Ownership | None) -> Ownership:
    if saved and (saved.has_confirmed or saved.labelled_by):
        result.names, result.labelled_by = saved.names | result.names, saved.labelled_by
        if any(border.status == "accepted" for border in saved.borders):
            result.model, result.model_digest = saved.model, saved.model_digest
    return result
