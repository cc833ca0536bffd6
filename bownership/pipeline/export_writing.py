"""Writes one export's files, whether for one result or for many."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bownership.core import ownership_file
from bownership.exports.format import Export, FileExport, FolderExport, JoinedExport
from bownership.exports.subject import Subject
from bownership.files.outputs import Guard, Rule, prepare_folder, refuse_inputs, remove_others
from bownership.files.seal import Holds


def whose_owners(chosen: Export, subject: Subject) -> Holds | None:
    return ownership_file.holds(subject.result) if chosen.can_be_truth else None


def write_image(
    chosen: FileExport | FolderExport, subject: Subject, path: Path, rule: Rule
) -> None:
    if isinstance(chosen, FolderExport):
        prepare_folder(path)
        files = {path / name: content for name, content in chosen.encode(subject).items()}
        Guard(rule, [*subject.files(), *subject.files_read()]).put(files, chosen.kind)
        remove_others(path, chosen.kind, files)
        return
    output = Guard(rule, subject.files()).claim(path, chosen.kind, whose_owners(chosen, subject))
    content = chosen.encode(subject, output.ending)
    refuse_inputs([path], subject.files_read())
    output.write(content)


def check_joined(
    chosen: JoinedExport, path: Path, rule: Rule, inputs: Iterable[Path | None]
) -> None:
    """Fails early, where nothing that the results hold could allow the output."""
    Guard(rule, inputs).claim(path, chosen.kind, "both")


def write_joined(
    chosen: JoinedExport,
    parts: Sequence[Any],
    holds: set[Holds | None],
    inputs: Iterable[Path | None],
    path: Path,
    rule: Rule,
) -> list[str]:
    """Returns notes for the user."""
    whose = "both" if len(holds) > 1 else next(iter(holds))
    output = Guard(rule, inputs).claim(path, chosen.kind, whose)
    notes: list[str] = []
    output.write(chosen.join(parts, notes))
    return notes
