"""The saved files as they were before each change, so that any change can be undone."""

import threading
from collections import OrderedDict

from bownership.annotate.saved_files import Snapshot
from bownership.errors import InputError

_MOST_BYTES = 300_000_000  # some 10,000 changes to an image of 100 borders


class History:
    """The page knows the order of the changes, and asks for a revision. The oldest are dropped."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[str, str], Snapshot] = OrderedDict()
        self._bytes, self._lock = 0, threading.Lock()

    def keep(self, key: str, revision: str, snapshot: Snapshot) -> None:
        with self._lock:
            self._bytes += _size(snapshot) * ((key, revision) not in self._kept)
            self._kept[key, revision] = snapshot
            self._kept.move_to_end((key, revision))
            while self._bytes > _MOST_BYTES and len(self._kept) > 2:
                self._bytes -= _size(self._kept.popitem(last=False)[1])

    def snapshot(self, key: str, revision: str) -> Snapshot:
        if (found := self._kept.get((key, revision))) is None:
            raise InputError("That change is too old to undo, or the server has restarted since.")
        return found


def _size(snapshot: Snapshot) -> int:
    return sum(map(len, snapshot))
