"""Exports every result in a folder."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bownership.core import ownership_file
from bownership.core.reading import counted
from bownership.errors import BownershipError, InputError
from bownership.exports.choices import Choices
from bownership.exports.format import FolderExport, JoinedExport
from bownership.exports.subject import Subject
from bownership.exports.table import AnyExport, choose_export
from bownership.files.outputs import Rule, prepare_folder, refuse_file_name
from bownership.files.paths import files_under
from bownership.files.reading import naming
from bownership.files.seal import Holds
from bownership.masks.sources import OpenMasks
from bownership.pipeline.export_writing import check_joined, whose_owners, write_image, write_joined
from bownership.pipeline.folder_run import FolderReport
from bownership.workers import KILLED, Progress, no_progress, run_all


def export_folder(
    folder: str | Path,
    to: str,
    output: str | Path,
    *,
    photo: str | Path | None = None,
    mask: str | Path | None = None,
    min_probability: float = 0,
    groups: int | None = None,
    fill: bool = False,
    ending: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> FolderReport:
    """Export all the ownership files in a folder and its subfolders.

    Parameters
    ----------
    folder : str or Path
    to : str
    min_probability, groups, fill : optional
        As for `export`.
    output : str or Path
        One file for a table or an annotation format, and a folder for the others.
    photo, mask : str or Path, optional
        Where the photos' folder, and the masks' folder or file, have moved to.
    ending : str, optional
        Of each file in the output folder, such as ".mat" for "orientation".
    force, jobs, progress : optional
        As for `label_folder`.

    Returns
    -------
    FolderReport
        A bad file is listed in it, and does not stop the rest.

    Examples
    --------
    >>> bownership.export_folder("samples/annotations", "pairs", "pairs.csv", jobs=1)
    FolderReport(done=3, current=0, failures=[])
    """
    choices, rule = Choices(min_probability, groups, fill), Rule.OURS_ONLY.unless(force)
    return export_results(
        Path(folder), to, Path(output), photo, mask, choices, rule, jobs, progress, ending
    )


def export_results(
    folder: Path,
    to: str,
    output: Path,
    photo: str | Path | None,
    mask: str | Path | None,
    choices: Choices,
    rule: Rule,
    jobs: int | None = None,
    progress: Progress = no_progress,
    ending: str | None = None,
) -> FolderReport:
    chosen = choose_export(to, choices)
    if not folder.is_dir():
        raise InputError(f"{folder}: is no folder")
    if photo and not Path(photo).is_dir():
        raise InputError(f"{photo}: is no folder, which `photo=` must be for a folder of results")
    job = _ExportJob(chosen, folder, output, _ending(chosen, ending), photo, mask, choices, rule)
    if isinstance(chosen, JoinedExport):
        check_joined(chosen, output, rule, [Path(mask) if mask else None])
    else:
        refuse_file_name(output, chosen.kind)
        prepare_folder(output)
    names = [name for name in files_under(folder) if name.lower().endswith(".json")]
    outcomes = list(run_all(job, names, jobs, progress, "Exporting", job.killed))
    results = [each for each in outcomes if each]
    if not results:
        raise InputError(f"{folder}: has no ownership files; `label` writes them")
    done = [each for each in results if isinstance(each, _Exported)]
    report = FolderReport(len(done), failures=[each for each in results if isinstance(each, str)])
    if others := len(outcomes) - len(results):
        report.notes.append(f"Passed over {counted(others, 'JSON file')} with no result.")
    if against := sum(each.against for each in done):
        report.notes.append(f"The layer orders go against {counted(against, 'pair')}.")
    if isinstance(chosen, JoinedExport) and done:
        parts, holds = [each.part for each in done], {each.holds for each in done}
        inputs = dict.fromkeys(path for each in done for path in each.inputs)
        report.notes += write_joined(chosen, parts, holds, map(Path, inputs), output, rule)
        report.done -= chosen.left_out(parts)
    return report


def _ending(chosen: AnyExport, given: str | None) -> str:
    endings = ("",) if isinstance(chosen, FolderExport) else chosen.kind.endings
    ending = "." + given.lower().removeprefix(".") if given else endings[0]
    if ending not in endings:
        raise InputError(f"`ending=` must be {' or '.join(chosen.kind.endings)}, not {given!r}")
    return ending


@dataclass(frozen=True)
class _Exported:
    against: int  # pairs
    part: Any = None
    holds: Holds | None = None
    inputs: tuple[str, ...] = ()


@dataclass(frozen=True)
class _ExportJob:
    chosen: AnyExport
    folder: Path
    output: Path
    ending: str
    photos: str | Path | None
    masks: str | Path | None
    choices: Choices
    rule: Rule
    opened: OpenMasks = field(default_factory=OpenMasks)

    def __call__(self, name: str) -> _Exported | str | None:
        """A failure gives its message, and JSON that is no result gives None."""
        try:
            with naming(self.folder / name):
                return self._export(name)
        except ownership_file.NoResultError:
            return None
        except BownershipError as error:
            return str(error)

    def killed(self, name: str) -> _Exported | str | None:
        return f"{self.folder / name}: {KILLED}"

    def _export(self, name: str) -> _Exported:
        chosen, subject = self.chosen, self._subject(name)
        against = len(subject.contradicted()) if chosen.is_layered else 0
        if isinstance(chosen, JoinedExport):
            part = chosen.part(subject)
            inputs = tuple(str(path) for path in (*subject.files(), *subject.files_read()) if path)
            return _Exported(against, part, whose_owners(chosen, subject), inputs)
        stem = name.removesuffix(ownership_file.DEFAULT_ENDING)
        stem = stem if stem != name and not (self.folder / f"{stem}.json").exists() else name[:-5]
        write_image(chosen, subject, self.output / f"{stem}{self.ending}", self.rule)
        return _Exported(against)

    def _subject(self, name: str) -> Subject:
        file, subfolder = self.folder / name, name[: name.rfind("/") + 1]
        result = ownership_file.load(file)
        photo = _moved(self.photos, subfolder, result.source.photo)
        mask = _moved(self.masks, subfolder, result.source.mask)
        return Subject(
            result, file, photo, mask, self.opened, choices=self.choices, subfolder=subfolder
        )


def _moved(given: str | Path | None, subfolder: str, recorded: Path | None) -> Path | None:
    """Where a file is now, if the user has named its folder or the file itself."""
    if given is None or not Path(given).is_dir():
        return Path(given) if given else None
    name = recorded.name if recorded else ""
    mirrored = Path(given, subfolder, name)
    return mirrored if mirrored.exists() else Path(given, name)
