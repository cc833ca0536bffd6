"""Runs one function over many items on all cores, with a bounded amount of work in flight."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from bownership.errors import BownershipError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Called with the stage's name, the steps done, and the steps in all.
Progress = Callable[[str, int, int], None]

_LARGEST_CHUNK = 16
_work: Callable[[Any], Any]  # set in each worker, so that it is sent only once


def no_progress(stage: str, done: int, total: int) -> None:
    """Show nothing."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_blas_thread() -> AbstractContextManager[object]:
    """More threads only compete, with each other or with PyTorch's, and could change results."""
    return _blas().limit(limits=1)  # type: ignore[no-any-return]


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def run_all(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    progress: Progress = no_progress,
    stage: str = "",
) -> Iterator[Result]:
    """Yield `work(item)` in order. With more than one job, both must be picklable."""
    jobs = min(jobs or available_cores(), len(items))
    progress(stage, 0, len(items))
    with one_blas_thread():
        results = map(work, items) if jobs <= 1 else chain.from_iterable(_pooled(work, items, jobs))
        for done, result in enumerate(results, 1):
            progress(stage, done, len(items))
            yield result


def _pooled(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Iterator[list[Result]]:
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    size = min(_LARGEST_CHUNK, 1 + len(items) // (32 * jobs))
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    waiting: deque[Future[list[Result]]] = deque()
    try:
        for start in range(0, len(items), size):
            waiting.append(pool.submit(_run_chunk, items[start : start + size]))
            if len(waiting) > 4 * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool as error:
        raise BownershipError(
            "a worker was killed, perhaps for memory; try fewer --jobs"
        ) from error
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


def _run_chunk(items: Sequence[Any]) -> list[Any]:
    return [_work(item) for item in items]
