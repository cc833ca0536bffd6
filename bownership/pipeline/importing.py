"""Makes a data folder from other people's labels."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bownership.datasets.importer import ImportPlan
from bownership.datasets.writing import NewSample, write_sample
from bownership.errors import BownershipError, InputError
from bownership.files.outputs import Rule, prepare_folder
from bownership.pipeline.folder_run import FolderReport, Outcome
from bownership.workers import Progress, no_progress, run_all


def import_labels(
    plan: ImportPlan, output: Path, force: bool = False, progress: Progress = no_progress
) -> FolderReport:
    if not plan.readers:
        raise InputError(f"{plan.source}: nothing in it matches the name of a photo")
    prepare_folder(output)
    work = partial(_import, output, Rule.OURS_ONLY.unless(force))
    return FolderReport.of(run_all(work, plan.readers, None, progress, "Importing"))


def _import(output: Path, rule: Rule, read: Callable[[], NewSample]) -> Outcome:
    try:
        write_sample(output, sample := read(), rule)
    except BownershipError as error:
        return Outcome("failed", str(error))
    return Outcome("done", reading=sample.reading)
