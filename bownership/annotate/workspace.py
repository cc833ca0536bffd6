"""A folder under annotation. It does what the page asks, for any number of tabs."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from bownership import drawing
from bownership.annotate import payloads
from bownership.annotate.catalogue import Catalogue
from bownership.annotate.history import History
from bownership.annotate.mask_actions import AnyMaskAction, MaskAction
from bownership.annotate.open_image import OpenImage
from bownership.annotate.owner_actions import AnyOwnerAction, OwnerAction
from bownership.annotate.progress import Progress, Stage, finished_progress, stage_of
from bownership.annotate.selecting import Prompt
from bownership.annotate.survey import Survey
from bownership.backbones.runtime import has_deep_extra
from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions
from bownership.errors import BownershipError
from bownership.files.markup import jpeg_bytes
from bownership.files.outputs import Guard, OutputKind, Rule, prepare_folder
from bownership.models.base import Model
from bownership.segmenters.table import segmenter_for

_BOOKMARK = OutputKind("bookmark", sealed=False)
_MOST_OPEN = 4
_PHOTO_SIDE = 4096


class Travel(Struct, frozen=True, tag=str.lower):
    """Undo or redo: put the files back as they were at a revision."""

    to: str


class DropEdits(Struct, frozen=True, tag=str.lower):
    """Go back to the user's own mask."""


class SetAside(Struct, frozen=True, tag=str.lower):
    """Keep an annotation that cannot be used under another name, so that work can start again."""


class Change(Struct, frozen=True):
    revision: str  # that the page shows
    action: AnyOwnerAction | AnyMaskAction | Travel | DropEdits | SetAside


class Workspace:
    """Safe to use from several threads."""

    def __init__(
        self,
        folder: Path,
        model: Model,
        masks: Path | None = None,
        options: MaskOptions = DEFAULT_OPTIONS,
    ) -> None:
        self.folder, self._model = folder, model
        self.catalogue = Catalogue(folder, masks, options, segmenter_for(model))
        self.survey, self._history = Survey(self.catalogue, self._measure), History()
        layout = self.catalogue.layout
        self._bookmark = Guard(Rule.FORCE).claim(layout.annotations / ".last-opened", _BOOKMARK)
        for each in (layout.annotations, layout.edited_masks):
            prepare_folder(each)
        self._open: OrderedDict[str, OpenImage] = OrderedDict()
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()  # for those two

    def about(self) -> dict[str, Any]:
        last = None
        with suppress(OSError, ValueError):
            last = self._bookmark.path.read_text("utf-8", "surrogateescape")
        return {"folder": self.folder.resolve().name, "last": last, "can_select": has_deep_extra()}

    def open(self, key: str) -> dict[str, Any]:
        with self._using(key) as image:
            self.survey.amend(key, stage=_stage(image))
            with suppress(BownershipError):  # a folder that cannot be written can still be seen
                self._bookmark.write(image.item.own.name.encode(errors="surrogateescape"))
            return _described(image) | _shapes(image)

    def prepare(self, key: str) -> OpenImage:
        """Have an image ready before it is needed."""
        with self._using(key) as image:
            return image

    def photo(self, key: str) -> bytes:
        with self._using(key) as opened:
            image = opened.draft.image
        return jpeg_bytes(image.photo or drawing.shade_regions(image.mask), _PHOTO_SIDE)

    def layers(self, key: str) -> dict[str, Any]:
        with self._using(key) as image:
            draft, revision = image.draft, image.revision
        found = payloads.layers(draft)
        self.survey.amend(key, pairs=tuple(pair["probability"] for pair in found["pairs"]))
        return {"revision": revision, **found}

    def select(self, key: str, prompt: Prompt) -> dict[str, Any]:
        """The outline of an object, to look at. An empty prompt only runs the encoder."""
        selector = self.prepare(key).selector()
        lines = selector.outlines(prompt) if prompt != Prompt() else []
        return {"lines": [line.round(1).tolist() for line in lines]}

    def change(self, key: str, change: Change) -> dict[str, Any]:
        """It returns only when the files are on disk."""
        with self._using(key) as image:
            image.require(change.revision)
            self._history.keep(key, change.revision, image.snapshot)
            action, shape, chosen = change.action, image.shape, None
            if isinstance(action, OwnerAction):
                image.save(action.apply(image.draft))
            elif isinstance(action, MaskAction):
                chosen = str(image.edit(action))
            elif isinstance(action, DropEdits):
                image.drop_edits()
            else:
                if isinstance(action, Travel):
                    image.files.restore(self._history.snapshot(key, action.to))
                else:
                    image.files.set_aside()
                image.follow(self.catalogue.with_mask(key)[0])
            self.survey.amend(key, stage=_stage(image))
            self.survey.pass_over(key, image.item)
            if image.shape != shape:
                return _described(image) | _shapes(image) | {"chosen": chosen}
            return _state(image) if isinstance(action, OwnerAction) else _described(image)

    @contextmanager
    def _using(self, key: str, keep: bool = True) -> Iterator[OpenImage]:
        if keep:
            self.survey.give_way()
            self.catalogue.refresh()
        self.catalogue.item(key)
        with self._lock:
            lock = self._locks[key]
        with lock:
            item, features = self.catalogue.with_mask(key)
            if image := self._open.get(key):
                image.follow(item)
            image = image or OpenImage(item, self._model, features)
            with self._lock:
                if keep:
                    self._open[key] = image
                    self._open.move_to_end(key)
                if len(self._open) > _MOST_OPEN:
                    self._open.popitem(last=False)
            yield image

    def _measure(self, key: str) -> None:
        try:
            if key not in self._open and (finished := finished_progress(self.catalogue.item(key))):
                self.survey.record(key, finished)
                return
            with self._using(key, keep=False) as image:
                self.survey.record(key, Progress.of(image.draft.result, _stage(image)))
        except BownershipError:
            self.survey.record(key, Progress("faulty"))


def _stage(image: OpenImage) -> Stage:
    if image.problem or image.is_outdated:
        return "changed"
    stage = stage_of(image.draft.result, bool(image.snapshot.annotation))
    return "started" if stage == "new" and image.snapshot.mask else stage


def _state(image: OpenImage) -> dict[str, Any]:
    return {
        "revision": image.revision,
        "stage": _stage(image),
        "outdated": image.is_outdated,
        **payloads.owners(image.draft),
    }


def _described(image: OpenImage) -> dict[str, Any]:
    return _state(image) | {
        "edited": bool(image.snapshot.mask),
        "listed_scene": image.item.own.scene,
        "problem": image.problem,
        "notes": image.notes(),
        "reading": str(image.draft.image.reading),
    }


def _shapes(image: OpenImage) -> dict[str, Any]:
    return {"shape": image.shape, **payloads.shapes(image.draft)}
