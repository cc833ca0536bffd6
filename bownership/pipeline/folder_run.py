"""Runs a job on every image of a folder: on one core, on many, or on a cluster."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Literal

from bownership import __version__
from bownership.backbones.user import BackboneUser
from bownership.core.reading import Reading, Readings
from bownership.datasets.listing import Listing
from bownership.datasets.samples import Sample
from bownership.errors import BownershipError
from bownership.files.outputs import prepare_folder
from bownership.files.reading import naming
from bownership.workers import KILLED, Progress, run_all, with_progress

_CLUSTER_BATCH = 8


@dataclass(frozen=True)
class Outcome:
    state: Literal["done", "current", "failed"]
    message: str = ""
    reading: Reading | None = None


# Takes several samples, so that a GPU can run a backbone on them together.
Job = Callable[[Sequence[Sample]], list[Outcome]]


@dataclass
class FolderReport:
    """How a run over a folder went.

    Attributes
    ----------
    done : int
        The images whose output was written.
    current : int
        Those left as they were, because nothing that they depend on has changed.
    failures : list of str
        A line for each of the others, which names the file and the cause.
    notes : list of str
        What the masks were taken for, which photos had none, and which files were passed over.

    Examples
    --------
    >>> bownership.label_folder("samples", "results", jobs=1)
    FolderReport(done=3, current=0, failures=[])
    """

    done: int = 0
    current: int = 0
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> FolderReport:
        report, readings = cls(), Readings()
        for outcome in outcomes:
            readings.add(outcome.reading)
            report.done += outcome.state == "done"
            report.current += outcome.state == "current"
            report.failures += [outcome.message] * (outcome.state == "failed")
        report.failures.sort()
        report.notes = readings.lines()
        return report


def stamp(*parts: object) -> str:
    """Of all that an output depends on. While it stays the same, the output is current."""
    return hashlib.sha256(repr((__version__, *parts)).encode()).hexdigest()[:16]


def attempt(sample: Sample, work: Callable[[], bool]) -> Outcome:
    """One image's fault does not stop the others. `work` says whether it had anything to do."""
    try:
        with naming(_file_of(sample)):
            return Outcome("done" if work() else "current")
    except BownershipError as error:
        return Outcome("failed", str(error))


def located(path: str | Path, scheduler: str | None) -> Path:
    """A cluster's workers have other working folders."""
    return Path(path).absolute() if scheduler else Path(path)


def run_job(
    job: Job,
    listing: Listing,
    user: BackboneUser,
    folders: Sequence[Path],
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
    segments: bool = False,
) -> FolderReport:
    """`user` is the job's model or segmenter, and `folders` are those that it writes to.

    `segments` says that it makes the masks that are missing.
    """
    samples = listing.samples
    within = {"", *(sample.name.rpartition("/")[0] for sample in samples)}
    folders = [folder / name for folder in folders for name in sorted(within)]
    for folder in folders:
        prepare_folder(folder)
    if scheduler:
        from bownership.workers.cluster import run_on_cluster

        outcomes = run_on_cluster(job, samples, _CLUSTER_BATCH, scheduler, _killed_its_worker)
    else:
        jobs, size = user.prepare_run(jobs), user.batch_size()
        batches = [samples[start : start + size] for start in range(0, len(samples), size)]
        finished = run_all(job, batches, jobs, if_killed=lambda b: [*map(_killed_its_worker, b)])
        outcomes = chain.from_iterable(finished)
    report = FolderReport.of(with_progress(outcomes, len(samples), progress, "Working"))
    for folder in folders:
        prepare_folder(folder)  # again, for what a killed worker left
    report.notes += listing.lines(segments)
    return report


def _killed_its_worker(sample: Sample) -> Outcome:
    return Outcome("failed", f"{_file_of(sample)}: {KILLED}")


def _file_of(sample: Sample) -> Path:
    return sample.photo or (sample.mask.path if sample.mask else Path(sample.name))
