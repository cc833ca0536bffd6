"""Options, progress and messages that several commands share."""

import re
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from bownership.errors import UnusedLabelWarning

_REDRAW_SECONDS = 0.2


def new_group(text: str) -> typer.Typer:
    return typer.Typer(
        help=text,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def output_option(text: str) -> Any:
    return typer.Option("--output", "-o", help=text)


ModelOption = Annotated[str, typer.Option(help="paper, fast, deep, or a model file.")]
BackboneOption = Annotated[
    Path | None,
    typer.Option(help="A folder with a copy of deep's backbone, in place of the hub's."),
]
DeviceOption = Annotated[
    str | None,
    typer.Option(help="Where deep's backbone runs: cpu, cuda, cuda:N or mps.  [default: any GPU]"),
]
ForceOption = Annotated[
    bool,
    typer.Option(
        "--force", help="Replace files that bownership did not write, or that were edited."
    ),
]
JobsOption = Annotated[
    int | None, typer.Option(min=1, help="How many cores to use.  [default: all]")
]
SchedulerOption = Annotated[str | None, typer.Option(help="Run a folder on this Dask cluster.")]
MasksOption = Annotated[
    Path | None,
    typer.Option("--mask", help="A folder of masks, or one file for many images, such as COCO's."),
]
MaskKindOption = Annotated[
    str | None,
    typer.Option(
        help="For a mask that can be read in two ways: ids, colours, matte, alpha, stack or "
        "polygons. none segments every photo of a folder."
    ),
]
RepairOption = Annotated[
    bool, typer.Option("--repair/--no-repair", help="Close gaps, and remove blends and duplicates.")
]
MinScoreOption = Annotated[float, typer.Option(help="Leave out detections with a lower score.")]
PartsOption = Annotated[
    bool, typer.Option("--parts", help="Keep SAM's masks of parts, and not only whole objects.")
]
OwnersOption = Annotated[
    Path | None, typer.Option(help="A table of owners, in place of owners.csv.")
]
CompleteOption = Annotated[
    bool, typer.Option("--complete", help="Every occlusion is labelled, so a blank border is none.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]


class ProgressLine:
    """One line on a terminal, with the time left. Piped, it is quiet or gives just `milestones`."""

    def __init__(self, milestones: int) -> None:
        self._milestones = milestones
        self._stage, self._started, self._drawn, self._passed = "", 0.0, 0.0, -1

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._started, self._drawn, self._passed = stage, now, 0.0, -1
        line = f"{stage} {done:,} of {total:,}"
        if done and now - self._started > 1:
            minutes, seconds = divmod(round((now - self._started) * (total - done) / done), 60)
            line += f", {minutes}:{seconds:02} left"
        if sys.stderr.isatty():
            if now - self._drawn > _REDRAW_SECONDS:
                self._drawn = now
                print(f"\r{line:<60}", end="", file=sys.stderr, flush=True)
        elif (
            self._milestones and (passed := self._milestones * done // max(total, 1)) > self._passed
        ):
            self._passed = passed
            print(line, file=sys.stderr, flush=True)


@contextmanager
def progress_line(milestones: int = 0) -> Iterator[ProgressLine]:
    try:
        yield ProgressLine(milestones)
    finally:
        if sys.stderr.isatty():
            print(f"\r{'':<60}\r", end="", file=sys.stderr, flush=True)


def say(text: str, stream: TextIO | None = None) -> None:
    """Print users' names without letting a control character in one drive the terminal."""
    shown = "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
    encoding = (stream or sys.stdout).encoding or "utf-8"
    print(shown.encode(encoding, "replace").decode(encoding), file=stream, flush=True)


def complain(kind: str, message: str) -> None:
    """One line on standard error, with options in place of Python's arguments."""
    line = re.sub(r"`(\w+)=(?:True)?`", lambda found: _option_for(found[1]), message)
    say(f"{kind}: {line}", sys.stderr)


@contextmanager
def notes_shown() -> Iterator[None]:
    """Say once which labels were not used. If the command fails, that may be the reason."""
    try:
        with warnings.catch_warnings(
            record=True, action="always", category=UnusedLabelWarning
        ) as caught:
            yield
    finally:
        for kind, message in dict.fromkeys((each.category, str(each.message)) for each in caught):
            complain("note" if kind is UnusedLabelWarning else "warning", message)


def _option_for(argument: str) -> str:
    return "--" + {"masks": "mask", "overlays": "overlay"}.get(argument, argument).replace("_", "-")


def finish(summary: str, failures: Sequence[str], notes: Sequence[str] = ()) -> None:
    """Say how a run over many files went, list the bad ones, and fail if there were any."""
    for note in notes:
        say(note)
    say(summary + (f" {len(failures):,} failed." if failures else ""))
    for failure in failures:
        complain("error", failure)
    if failures:
        raise typer.Exit(1)
