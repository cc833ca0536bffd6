"""Runs one function over many items on all cores, with a bounded amount of work in flight."""

import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from typing import Any

from bownership.errors import BownershipError, UnusedLabelWarning, warn_unused
from bownership.workers.cores import available_cores, one_blas_thread
from bownership.workers.progress import Progress, no_progress, with_progress

KILLED = "its worker was killed, perhaps for memory"

_LARGEST_CHUNK, _CHUNKS_AHEAD = 16, 4
_MOST_ON_WINDOWS = 61  # it cannot wait for more processes at once
# A forked worker has all that is imported already. Only on Linux is that safe.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_work: Callable[[Any], Any]  # set in each worker, so that it is sent only once


def run_all[Item, Result](
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    progress: Progress = no_progress,
    stage: str = "",
    if_killed: Callable[[Item], Result] | None = None,
) -> Iterator[Result]:
    """Yield `work(item)` in order. With more than one job, both must be picklable.

    `if_killed` gives the result for an item that kills its worker, which is otherwise fatal.
    """
    jobs = min(jobs or available_cores(), len(items))
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    with one_blas_thread():
        results = map(work, items) if jobs <= 1 else _surviving(work, items, jobs, if_killed)
        yield from with_progress(results, len(items), progress, stage)


def _surviving[Item, Result](
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int,
    if_killed: Callable[[Item], Result] | None,
) -> Iterator[Result]:
    """After a worker dies, the items that were in flight run one at a time, to find the culprit."""
    size = min(_LARGEST_CHUNK, 1 + len(items) // (32 * jobs))
    done = suspects_end = 0
    while done < len(items):
        alone = done < suspects_end
        try:
            for result in (
                _pooled(work, items[done:suspects_end], 1, 1, ahead=0)
                if alone
                else _pooled(work, items[done:], jobs, size, _CHUNKS_AHEAD * jobs)
            ):
                done += 1
                yield result
        except BrokenExecutor as error:
            if if_killed is None:
                raise BownershipError(
                    "a worker was killed, perhaps for memory; try fewer `jobs=`"
                ) from error
            if alone:
                yield if_killed(items[done])
                done += 1
            else:
                suspects_end = done + (_CHUNKS_AHEAD * jobs + 1) * size


def _pooled[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int, size: int, ahead: int
) -> Iterator[Result]:
    from concurrent.futures import ProcessPoolExecutor  # slow to import
    from multiprocessing import get_context

    def oldest() -> list[Result]:
        results, caught = waiting.popleft().result()
        for message in caught:
            warn_unused(message)
        return results

    pool = ProcessPoolExecutor(jobs, get_context(_START_METHOD), _start_worker, (work,))
    waiting: deque[Future[tuple[list[Result], list[str]]]] = deque()
    try:
        for start in range(0, len(items), size):
            waiting.append(pool.submit(_run_chunk, items[start : start + size]))
            if len(waiting) > ahead:
                yield from oldest()
        while waiting:
            yield from oldest()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    from threadpoolctl import threadpool_limits

    global _work
    _work = work
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_chunk(items: Sequence[Any]) -> tuple[list[Any], list[str]]:
    """The results, and our warnings, which the caller would not see from this process."""
    with warnings.catch_warnings(
        record=True, action="always", category=UnusedLabelWarning
    ) as caught:
        results = [_work(item) for item in items]
    return results, [str(each.message) for each in caught if each.category is UnusedLabelWarning]
