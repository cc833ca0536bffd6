"""Writes a result in the forms that other tools read."""

from pathlib import Path

from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.errors import InputError
from bownership.exports.subject import Subject
from bownership.exports.table import EXPORTS
from bownership.files.images import PhotoInput
from bownership.files.outputs import Guard, Rule, refuse_inputs
from bownership.masks.sources import MaskInput


def export(
    result: Ownership | str | Path,
    to: str,
    output: str | Path,
    *,
    photo: PhotoInput | None = None,
    mask: MaskInput | None = None,
    force: bool = False,
) -> list[str]:
    """Write a result as layers, as a table, or for another tool.

    Parameters
    ----------
    result : Ownership, or the path of an ownership file
    to : str
        "csv", "order", "orientation", "map", "cvat", "ora", "depth" or "svg".
    output : str or Path
        Its ending must not contradict the format. An existing file is replaced, unless it holds a
        person's labels or is one of the inputs.
    photo, mask : optional
        As for `label`. They are needed where the result neither holds them nor can find them.
    force : bool
        Replace a person's labels too.

    Returns
    -------
    list of str
        The borders that a layer order had to go against, to break cycles.

    Examples
    --------
    >>> bownership.export(result, "csv", "borders.csv")
    []
    >>> Path("borders.csv").read_text()[:29]
    'image,region_a,region_b,owner'
    """
    return export_to_file(result, to, Path(output), photo, mask, Rule.UNLESS_LABELS.unless(force))


def export_to_file(
    result: Ownership | str | Path,
    to: str,
    path: Path,
    photo: PhotoInput | None,
    mask: MaskInput | None,
    rule: Rule,
) -> list[str]:
    if to not in EXPORTS:
        raise InputError(f"cannot export to {to!r}; the formats are {', '.join(EXPORTS)}")
    file = None if isinstance(result, Ownership) else Path(result)
    result = result if isinstance(result, Ownership) else ownership_file.load(result)
    chosen, subject = EXPORTS[to], Subject(result, file, photo, mask)
    holds = ownership_file.holds(result) if chosen.can_be_truth else None
    output = Guard(rule, subject.files()).claim(path, chosen.kind, holds)
    content = chosen.encode(subject, output.ending)
    refuse_inputs([path], subject.files_read())
    output.write(content)
    broken = [result.borders[index] for index in subject.layers.broken] if chosen.is_layered else []
    return [f"{result.describe(border)} ({border.probability:.0%})" for border in broken]
