"""A folder under annotation: its images, their saved files, and the order to visit them in."""

import hashlib
import threading
from collections import OrderedDict
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from bownership import drawing
from bownership.annotate import draft
from bownership.annotate.draft import Draft, Marks
from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.datasets.samples import Sample, attach_labels, list_samples
from bownership.datasets.truth import check_mask_unchanged
from bownership.errors import BownershipError, InputError, OutputError
from bownership.files.atomic import remove_partial_files, write_bytes
from bownership.files.markup import jpeg_bytes
from bownership.models.base import Model
from bownership.pipeline.jobs import SegmentJob
from bownership.segmenters.table import segmenter_for

_OPEN_DRAFTS = 4
_PHOTO_SIDE = 4096


class ConflictError(BownershipError):
    """What the page shows is no longer what is on disk."""


class Workspace:
    """Safe to use from several threads. Images are named by their place in the folder."""

    def __init__(self, folder: Path, model: Model, masks: Path | None = None) -> None:
        self.folder, self.model = folder, model
        self.samples = attach_labels(list_samples(folder, masks), folder)
        self._saved = folder / "annotations"
        self._bookmark = self._saved / ".last-opened"
        try:
            self._saved.mkdir(exist_ok=True)
        except OSError as error:
            raise OutputError(f"{self._saved}: cannot be made ({error.strerror})") from error
        remove_partial_files(self._saved)
        self._lock, self._segmenting = threading.RLock(), threading.Lock()
        self._drafts: OrderedDict[int, tuple[str, Draft]] = OrderedDict()
        self._progress = ["unknown" if sample.annotation else "new" for sample in self.samples]
        self._doubt: list[float | None] = [None] * len(self.samples)
        self.surveyed = threading.Event()

    def survey(self, stop: threading.Event) -> None:
        """Find how far each image has got, and then how unsure the model is of it."""
        for index in (i for i, progress in enumerate(self._progress) if progress == "unknown"):
            with self._lock:
                try:
                    self._note_progress(index, self._load(index))
                except BownershipError:
                    self._progress[index] = "faulty"
        for index in range(len(self.samples)):
            if stop.is_set():
                return
            try:
                if self._progress[index] != "done":
                    self._doubt[index] = round(
                        Draft(self._sample(index).read(), self.model).doubt(), 4
                    )
            except BownershipError:
                self._progress[index] = "faulty"
        self.surveyed.set()

    def listing(self) -> dict[str, Any]:
        names = [sample.name for sample in self.samples]
        last = None
        with suppress(OSError, ValueError):
            last = names.index(self._bookmark.read_text("utf-8", "surrogateescape"))
        return {
            "folder": self.folder.resolve().name,
            "names": names,
            "progress": self._progress,
            "doubt": self._doubt,
            "surveyed": self.surveyed.is_set(),
            "last": last,
        }

    def open(self, index: int) -> dict[str, Any]:
        with self._lock:
            current, revision = self._draft(index), self._revision(index)
            marks, problem, saved = current.unmarked(), None, None
            try:
                if (saved := self._load(index)) and saved.has_confirmed:
                    check_mask_unchanged(saved, current.image)
                    marks = current.marks_in(saved)
            except InputError as error:
                problem = str(error) if error.names_file else f"The saved annotation {error}."
            result = self._with_earlier(current.result(marks), None if problem else saved)
            write_bytes(self._bookmark, self.samples[index].name.encode(errors="surrogateescape"))
        return {
            "size": current.image.size,
            "borders": draft.shapes(result, current.image.size),
            "listed_scene": self.samples[index].scene,
            "problem": problem,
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
            current = self._unchanged_draft(index, revision)
            saved = self._load(index)
            if saved and saved.has_confirmed:
                check_mask_unchanged(saved, current.image)
            result = self._with_earlier(current.result(current.checked(marks)), saved)
            ownership_file.save(result, self._path(index), durable=True)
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
            path = self._path(index)
            if path.exists():
                names = (path.with_name(f"{path.name}.old{number}") for number in count(1))
                path.rename(next(name for name in names if not name.exists()))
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
        path = self._path(index)
        saved = hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.is_file() else ""
        return f"{self._drafts[index][1].image.borders.regions.digest()}/{saved}"

    def _draft(self, index: int) -> Draft:
        sample = self._sample(index)
        if sample.mask and sample.mask.entry:
            sample = self.samples[index] = sample.with_fresh_entry()
        digest = sample.mask.digest() if sample.mask else ""
        if index not in self._drafts or self._drafts[index][0] != digest:
            self._drafts[index] = digest, Draft(sample.read(), self.model)
        self._drafts.move_to_end(index)
        if len(self._drafts) > _OPEN_DRAFTS:
            self._drafts.popitem(last=False)
        return self._drafts[index][1]

    def _sample(self, index: int) -> Sample:
        """The sample, with a mask made for it if it has none."""
        photo = self.samples[index].photo
        homes = [self.folder.resolve(), *([photo.parent.resolve()] if photo else [])]
        if photo and not any(map(photo.resolve().is_relative_to, homes)):
            raise InputError(f"{photo}: is a link that leads out of the folder; copy the photo in")
        if self.samples[index].mask is None:
            with self._segmenting:
                job = SegmentJob(self.folder / "masks", segmenter_for(self.model))
                job.update(self.samples[index])
                self.samples[index] = self.samples[index].with_mask(job.path(self.samples[index]))
        return self.samples[index]

    def _path(self, index: int) -> Path:
        return self.samples[index].annotation or self._saved / f"{self.samples[index].name}.json"

    def _load(self, index: int) -> Ownership | None:
        return ownership_file.load(self._path(index)) if self._path(index).exists() else None

    def _note_progress(self, index: int, saved: Ownership | None) -> None:
        predicted = [border.status == "predicted" for border in saved.borders] if saved else [True]
        self._progress[index] = (
            "done" if not any(predicted) else "new" if all(predicted) else "started"
        )

    @staticmethod
    def _with_earlier(result: Ownership, saved: Ownership | None) -> Ownership:
        if saved and saved.has_confirmed:
            result.names, result.labelled_by = saved.names | result.names, saved.labelled_by
            if any(border.status == "accepted" for border in saved.borders):
                result.model, result.model_digest = saved.model, saved.model_digest
        return result
