"""Reports how far a long job has got."""

from collections.abc import Callable, Iterable, Iterator

# Called with the stage's name, the steps done, and the steps in all.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    """Show nothing."""


def with_progress[Item](
    items: Iterable[Item], total: int, progress: Progress, stage: str
) -> Iterator[Item]:
    progress(stage, 0, total)
    for done, item in enumerate(items, 1):
        progress(stage, done, total)
        yield item
