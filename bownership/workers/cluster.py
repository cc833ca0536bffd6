"""Runs a job on a Dask cluster whose workers see the same files under the same paths."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from bownership.errors import BownershipError

_IN_FLIGHT_PER_THREAD = 4
_CONNECT_SECONDS, _COUNT_SECONDS = 10, 1.0
_LARGE_GRAPH = "distributed.admin.large-graph-warning-threshold"


def run_on_cluster[Item, Result](
    work: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    batch: int,
    address: str,
    if_killed: Callable[[Item], Result],
) -> Iterator[Result]:
    """Yield a result for each item, as its batch finishes. Dask redoes a batch if a worker dies.

    `if_killed` gives the result for an item that kills every worker that it is sent to.
    """
    with _connected(address) as client:
        # A task and not scattered data, so that the scheduler can remake it after a worker dies.
        shared = client.submit(_identity, work, pure=False)
        suspects: list[Item] = []
        batches = (items[start : start + batch] for start in range(0, len(items), batch))
        for sent, results in _finished(client, shared, batches):
            suspects += sent if results is None else []
            yield from results or []
        # Dask blames everything that a dead worker held, so each of these gets a run of its own.
        for item in suspects:
            [(_, results)] = _finished(client, shared, iter([[item]]))
            yield from results or [if_killed(item)]


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        import dask
        from distributed import Client
    except ModuleNotFoundError as error:
        raise BownershipError(
            "`scheduler=` needs the dask extra; in bownership's folder, run: pip install '.[dask]'"
        ) from error
    # Dask logs a traceback for each fault, and those are reported here in one line.
    names = [n for n in logging.root.manager.loggerDict if n.startswith(("distributed", "tornado"))]
    with ExitStack() as stack:
        for log in map(logging.getLogger, names):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        stack.enter_context(dask.config.set({_LARGE_GRAPH: "1GB"}))
        try:
            client = stack.enter_context(Client(address, timeout=_CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise BownershipError(f"{address}: no Dask scheduler answers there") from error
        try:
            yield client
        except Exception as error:
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise BownershipError(
                f"{address}: the Dask scheduler was lost; run this again to go on from here"
            ) from error


def _finished[Item](
    client: Any, shared: Any, batches: Iterator[Sequence[Item]]
) -> Iterator[tuple[Sequence[Item], list[Any] | None]]:
    """Each batch with its results, or with None if Dask gave up on it for killing workers."""
    from distributed import KilledWorker

    running: dict[Any, Sequence[Item]] = {}
    done: SimpleQueue[Any] = SimpleQueue()
    room, counted = 0, -_COUNT_SECONDS
    while True:
        if time.monotonic() - counted >= _COUNT_SECONDS:  # workers may join at any time
            room = _IN_FLIGHT_PER_THREAD * max(2, sum(client.nthreads().values()))
            counted = time.monotonic()
        for batch in islice(batches, max(0, room - len(running))):
            future = client.submit(_call, shared, _Opaque(batch), pure=False)
            running[future] = batch
            future.add_done_callback(done.put)
        if not running:
            return
        try:
            future = done.get(timeout=_COUNT_SECONDS)
            yield running[future], future.result()
        except Empty:
            continue
        except KilledWorker:
            yield running[future], None
        del running[future]


class _Opaque:
    """Keeps Dask from taking a list of dataclasses apart in search of its own tasks."""

    def __init__(self, item: Any) -> None:
        self.item = item


def _identity(work: Any) -> Any:
    return work


def _call[Result](work: Callable[[Any], Result], wrapped: _Opaque) -> Result:
    return work(wrapped.item)
