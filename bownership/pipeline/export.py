"""Gives a result in the forms that other tools read."""

from pathlib import Path
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.errors import InputError
from bownership.exports.choices import Choices
from bownership.exports.format import FolderExport, JoinedExport, Record
from bownership.exports.subject import Subject
from bownership.exports.table import EXPORTS, choose_export
from bownership.files.images import PhotoInput
from bownership.files.outputs import Rule, refuse_file_name
from bownership.masks.sources import MaskInput
from bownership.pipeline.export_folder import export_results
from bownership.pipeline.export_writing import check_joined, whose_owners, write_image, write_joined


def export(
    result: Ownership | str | Path,
    to: str,
    output: str | Path,
    *,
    photo: PhotoInput | None = None,
    mask: MaskInput | None = None,
    min_probability: float = 0,
    groups: int | None = None,
    fill: bool = False,
    force: bool = False,
) -> list[str]:
    """Write a result as layers, as a table, or for another tool.

    Parameters
    ----------
    result : Ownership, or the path of an ownership file
        A folder of them is exported on one core. `export_folder` uses them all.
    to : str
        "pairs", "csv", "order", "coco", "cvat", "ora", "psd", "layers", "depth", "orientation",
        "map" or "svg".
    output : str or Path
        Its ending must not contradict the format. An existing file is replaced, unless it holds a
        person's labels or is one of the inputs.
    photo, mask : optional
        As for `label`. They are needed where the result neither holds them nor can find them.
    min_probability : float
        Leave out the pairs that are less sure.
    groups : int, optional
        Merge the layers into this many.
    fill : bool
        Extend each layer a little way behind those in front of it.
    force : bool
        Replace a person's labels too.

    Returns
    -------
    list of str
        For one result, the pairs that a layer order had to go against.

    Examples
    --------
    >>> bownership.export(result, "csv", "borders.csv")
    []
    >>> Path("borders.csv").read_text()[:29]
    'image,region_a,region_b,owner'
    """
    choices, rule = Choices(min_probability, groups, fill), Rule.UNLESS_LABELS.unless(force)
    if isinstance(result, Ownership) or not Path(result).is_dir():
        return export_one(subject_of(result, photo, mask, choices), to, Path(output), rule)[0]
    if not (isinstance(photo, str | Path | None) and isinstance(mask, str | Path | None)):
        raise InputError("for a folder of results, `photo=` and `mask=` must be paths")
    report = export_results(Path(result), to, Path(output), photo, mask, choices, rule, jobs=1)
    if report.failures:
        raise InputError(f"{len(report.failures):,} not exported; {report.failures[0]}")
    return []


def to_array(
    result: Ownership | str | Path,
    to: str,
    *,
    photo: PhotoInput | None = None,
    mask: MaskInput | None = None,
    groups: int | None = None,
) -> Array:
    """Give one of `export`'s maps, with no file.

    Parameters
    ----------
    result : Ownership, or the path of an ownership file
    to : str
        "depth" or "map", which are (H, W), or "orientation", which is (2, H, W) edge and angle.
    photo, mask, groups : optional
        As for `export`.

    Returns
    -------
    array

    Examples
    --------
    >>> depth = bownership.to_array(result, "depth", groups=2)
    >>> depth.shape, np.unique(depth).tolist()
    ((400, 600), [1, 2])
    """
    return np.asarray(_in_memory("array", to, subject_of(result, photo, mask, Choices(0, groups))))


def to_records(
    result: Ownership | str | Path, to: str = "pairs", *, min_probability: float = 0
) -> list[Record]:
    """Give one of `export`'s tables, with no file.

    Parameters
    ----------
    result : Ownership, or the path of an ownership file
    to : str
        "pairs", "csv" or "order".
    min_probability : float
        As for `export`.

    Returns
    -------
    list of dict
        One for each row, as `pandas.DataFrame` takes them.

    Examples
    --------
    >>> rows = bownership.to_records(result, "pairs")
    >>> [row["front"] for row in rows if (row["region_a"], row["region_b"]) == (3, 5)]
    ['b']
    """
    return list(_in_memory("records", to, subject_of(result, None, None, Choices(min_probability))))


def subject_of(
    result: Ownership | str | Path,
    photo: PhotoInput | None,
    mask: MaskInput | None,
    choices: Choices,
) -> Subject:
    if isinstance(result, Ownership):
        return Subject(result, None, photo, mask, choices=choices)
    return Subject(ownership_file.load(result), Path(result), photo, mask, choices=choices)


def export_one(subject: Subject, to: str, path: Path, rule: Rule) -> tuple[list[str], list[str]]:
    """Returns what the layers go against, and other notes."""
    chosen, notes = choose_export(to, subject.choices), []
    if isinstance(chosen, JoinedExport):
        check_joined(chosen, path, rule, subject.files())
        part, holds = chosen.part(subject), whose_owners(chosen, subject)
        inputs = [*subject.files(), *subject.files_read()]
        notes = write_joined(chosen, [part], {holds}, inputs, path, rule)
    else:
        if isinstance(chosen, FolderExport):
            refuse_file_name(path, chosen.kind)
        write_image(chosen, subject, path, rule)
    return subject.contradicted() if chosen.is_layered else [], notes


def _in_memory(form: str, to: str, subject: Subject) -> Any:
    offered = [name for name, each in EXPORTS.items() if getattr(each, form, None)]
    if to not in offered:
        raise InputError(f"`to_{form}` gives {', '.join(offered)}, and not {to!r}")
    return getattr(choose_export(to, subject.choices), form)(subject)
