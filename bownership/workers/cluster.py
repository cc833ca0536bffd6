"""Runs a job on a Dask cluster whose workers see the same files under the same paths."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from bownership.errors import BownershipError

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_FLIGHT_PER_THREAD = 4
_CONNECT_SECONDS = 10


def run_on_cluster(
    work: Callable[[Item], Result], items: Sequence[Item], address: str
) -> Iterator[Result]:
    """Yield each `work(item)` as it finishes. Dask runs it again if its worker dies."""
    try:
        import dask
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise BownershipError(
            "--scheduler needs the dask extra; in bownership's folder, run: pip install '.[dask]'"
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise BownershipError(f"{address}: no Dask scheduler answers there") from error
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        # A task and not scattered data, so that the scheduler can remake it after a worker dies.
        shared = client.submit(_identity, work, pure=False)
        waiting = iter(items)

        def submit(count: int) -> list[Any]:
            return [
                client.submit(_call, shared, _Opaque(i), pure=False) for i in islice(waiting, count)
            ]

        running = as_completed(
            submit(_IN_FLIGHT_PER_THREAD * max(2, sum(client.nthreads().values())))
        )
        for future in running:
            try:
                yield future.result()
            except KilledWorker as error:
                raise BownershipError(
                    "one image killed several workers, perhaps for memory"
                ) from error
            running.update(submit(1))


class _Opaque:
    """Keeps Dask from taking a list of dataclasses apart in search of its own tasks."""

    def __init__(self, item: Any) -> None:
        self.item = item


def _identity(work: Any) -> Any:
    return work


def _call(work: Callable[[Any], Result], wrapped: _Opaque) -> Result:
    return work(wrapped.item)
