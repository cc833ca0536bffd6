"""The `bownership` command. Each command imports what it needs only when it runs."""

import os
from typing import Annotated

import typer

from bownership import __version__
from bownership.cli import companions, edges, exporting, importing, labelling, learning, quality
from bownership.cli.common import complain, new_group, notes_shown
from bownership.errors import BownershipError
from bownership.limits import OUT_OF_MEMORY, is_out_of_memory

app = new_group(
    "Say which region of a photo is in front along each border. Start with: bownership demo\n\n"
    "segment, index, search and quality are companions: they make masks, find similar pictures "
    "and measure picture quality."
)
for command in (
    labelling.demo,
    labelling.label,
    edges.edges,
    exporting.export,
    labelling.annotate,
    learning.train,
    learning.evaluate,
    companions.segment,
    companions.index,
    companions.search,
    companions.train_similarity,
):
    app.command()(command)
app.add_typer(importing.app, name="import")
app.add_typer(quality.app, name="quality")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"bownership {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    # The matrices are small, so BLAS threads cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with notes_shown():
            app(arguments, prog_name="bownership")
    except BownershipError as error:
        complain("error", str(error))
        raise SystemExit(1) from None
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        complain("error", OUT_OF_MEMORY)
        raise SystemExit(1) from None
