"""Labels or segments every image of a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bownership.backbones.runtime import Runtime
from bownership.backbones.user import BackboneUser
from bownership.datasets.samples import Sample, list_samples
from bownership.errors import InputError
from bownership.files.atomic import remove_partial_files
from bownership.models.loading import ModelInput, load_model
from bownership.pipeline.jobs import LabelJob, SegmentJob
from bownership.segmenters.table import load_segmenter
from bownership.workers import Progress, no_progress, run_all

_CLUSTER_BATCH = 8


@dataclass
class Report:
    done: int = 0
    current: int = 0  # left as they were, because nothing that they depend on has changed
    failures: list[str] = field(default_factory=list)


def label_folder(
    folder: str | Path,
    output: str | Path,
    model: ModelInput = "fast",
    *,
    masks: str | Path | None = None,
    annotator: int = 1,
    explain: bool = False,
    overlays: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Write `output/NAME.json` for each image. A bad file is reported, and the rest go on."""

    def located(path: str | Path) -> Path:
        return Path(path).absolute() if scheduler else Path(path)

    loaded = load_model(model)
    samples = list_samples(located(folder), located(masks) if masks else None, annotator)
    drawn = located(overlays) if overlays else None
    if drawn:
        remove_partial_files(drawn)
    job = LabelJob(located(output), loaded, explain, drawn)
    return _run(job, samples, loaded, jobs, scheduler, progress)


def segment_folder(
    folder: str | Path,
    output: str | Path,
    method: str = "learned",
    *,
    regions: int | None = None,
    backbone: str | Path | None = None,
    device: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Write `output/NAME.png` for each photo. It replaces only masks that it made itself."""
    segmenter = load_segmenter(method, Runtime.of(backbone, device))
    folder, output = (
        Path(path).absolute() if scheduler else Path(path) for path in (folder, output)
    )
    job = SegmentJob(output, segmenter, regions)
    return _run(job, list_samples(folder), segmenter, jobs, scheduler, progress)


def _run(
    job: LabelJob | SegmentJob,
    samples: Sequence[Sample],
    worker: BackboneUser,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Report:
    if job.output.is_file():
        raise InputError(f"{job.output}: is a file, and the output of a folder must be a folder")
    remove_partial_files(job.output)
    size = _CLUSTER_BATCH if scheduler else 1
    if not scheduler:
        jobs, size = worker.prepare_run(jobs), worker.batch_size()
    groups = [samples[start : start + size] for start in range(0, len(samples), size)]
    if scheduler:
        from bownership.workers.cluster import run_on_cluster

        finished = run_on_cluster(job, groups, scheduler)
    else:
        finished = run_all(job, groups, jobs)
    report = Report()
    for outcomes in finished:
        for outcome in outcomes:
            report.done += outcome.state == "done"
            report.current += outcome.state == "current"
            report.failures += [outcome.message] * (outcome.state == "failed")
        progress("Working", report.done + report.current + len(report.failures), len(samples))
    remove_partial_files(job.output)  # of a worker that was killed
    report.failures.sort()
    return report
