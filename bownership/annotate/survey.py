"""Keeps track of every image's progress, whoever changes its files."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bownership.annotate.catalogue import Catalogue, Item
from bownership.annotate.progress import Progress
from bownership.errors import BownershipError

_QUIET_SECONDS = 0.4  # after a request, so that a click does not share the processor
_REST_SECONDS, _REST_RATIO = 1.0, 20  # between rounds, and to the time that one took
_UNKNOWN = 0, Progress()


class Survey:
    """A page asks only for the rows that have changed since the `version` that it has."""

    def __init__(self, catalogue: Catalogue, measure: Callable[[str], None]) -> None:
        """`measure` must `record` the image with that key."""
        self._catalogue, self._measure = catalogue, measure
        self._rows: dict[str, tuple[int, Progress]] = {}
        self._states: dict[str, list[object]] = {}
        self._lock, self._version, self._quiet_at = threading.Lock(), 0, 0.0
        self._items, self._run = catalogue.items, secrets.token_hex(8)
        self.finished = threading.Event()  # its first round

    def record(self, key: str, progress: Progress) -> None:
        with self._lock:
            if progress != self._rows.get(key, _UNKNOWN)[1]:
                self._version += 1
                self._rows[key] = self._version, progress

    def amend(self, key: str, **fields: Any) -> None:
        self.record(key, replace(self._rows.get(key, _UNKNOWN)[1], **fields))

    def pass_over(self, key: str, item: Item) -> None:
        """The page has changed it, and says what has become of it. That spares its next click."""
        if key in self._states:
            self._states[key] = item.state()

    def give_way(self) -> None:
        self._quiet_at = time.monotonic() + _QUIET_SECONDS

    def changes(self, run: str, version: int) -> dict[str, Any]:
        """All rows, if the page has those of another `run` of the server or of other images."""
        items = self._catalogue.items
        with self._lock:
            if items is not self._items and items.keys() != self._items.keys():
                self._run = secrets.token_hex(8)
            self._items, is_current = items, (run, version) == (self._run, self._version)
            rows = {key: self._rows.get(key, _UNKNOWN) for key in (() if is_current else items)}
            return {
                "run": self._run,
                "version": self._version,
                "surveyed": self.finished.is_set(),
                "rows": [
                    {"key": key, "name": items[key].own.name, **vars(progress)}
                    for key, (changed, progress) in rows.items()
                    if run != self._run or changed > version
                ],
            }

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            started = time.thread_time()
            measured = self.go_round(stop)
            self.finished.set()
            looking = 0 if measured else time.thread_time() - started
            stop.wait(max(_REST_SECONDS, _REST_RATIO * looking))

    def go_round(self, stop: threading.Event) -> int:
        """Measure the images whose files have changed, and return how many did."""
        with suppress(BownershipError):  # a file may be half saved. Opening an image will say so
            self._catalogue.refresh()
        changed = [
            (key, item, state)
            for key, item in list(self._catalogue.items.items())
            if (state := item.state()) != self._states.get(key)
        ]
        # Those with labels come first, since the page must not offer a finished image as new.
        for key, _, state in sorted(changed, key=lambda each: not each[1].own.has_labels):
            while (left := self._quiet_at - time.monotonic()) > 0 and not stop.wait(left):
                pass
            if stop.is_set():
                break
            self._states[key] = state
            self._measure(key)
        return len(changed)
