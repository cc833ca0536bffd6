"""Segments photos into mask files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bownership.backbones.runtime import Runtime
from bownership.core.features import FeatureSet
from bownership.datasets.listing import list_photos
from bownership.datasets.mask_users import MaskUsers
from bownership.datasets.samples import Sample
from bownership.files.digests import file_digest
from bownership.files.images import read_photo
from bownership.files.outputs import Guard, Output, Rule, refuse_inputs
from bownership.masks.png import SEGMENTATION, encode_segmentation, segmentation_stamp
from bownership.pipeline.folder_run import FolderReport, Outcome, attempt, located, run_job, stamp
from bownership.pipeline.segment import check_region_count, redundancy_plot
from bownership.reports.charts import CHART
from bownership.segmenters.base import Segmenter
from bownership.segmenters.table import load_segmenter
from bownership.workers import Progress, no_progress


def segment_folder(
    folder: str | Path,
    output: str | Path,
    method: str = "learned",
    *,
    regions: int | None = None,
    backbone: str | Path | None = None,
    device: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> FolderReport:
    """Write `output/NAME.png` for each photo. Masks that are up to date are left as they are.

    Parameters
    ----------
    folder : str or Path
        A data folder, or a plain folder of photos.
    output : str or Path
    method, regions, backbone, device : optional
        As for `segment`.
    force : bool
        Also replace masks that bownership did not make, that were edited, or that have labels.
    jobs, scheduler, progress : optional
        As for `label_folder`.

    Returns
    -------
    FolderReport

    Examples
    --------
    >>> bownership.segment_folder("samples", "made", jobs=1).done
    3
    """
    segmenter = load_segmenter(method, Runtime.of(backbone, device))
    check_region_count(regions)
    listing = list_photos(located(folder, scheduler), [Path(output)])
    samples = listing.samples
    job = SegmentJob(located(output, scheduler), segmenter, regions, Rule.OURS_ONLY.unless(force))
    refuse_inputs(map(job.path, samples), (sample.photo for sample in samples))
    return run_job(job, listing, segmenter, [job.folder], jobs, scheduler, progress)


def segment_to_files(
    photo: Path,
    path: Path,
    segmenter: Segmenter,
    regions: int | None,
    plot: Path | None,
    rule: Rule,
) -> int:
    """Returns the number of regions. `plot` is for Murashov's measure of redundancy."""
    guard = Guard(rule, [photo, *segmenter.files()])
    wanted = mask_stamp(photo, segmenter, regions)
    output = claim_mask(guard, path, photo, wanted, MaskUsers())
    chart = plot and guard.claim(plot, CHART)
    picture = read_photo(photo).image
    mask = segmenter.segment(picture, regions)
    if output:
        output.write(encode_segmentation(mask, picture, wanted))
    if chart:
        chart.write(redundancy_plot(picture).encode())
    return int(mask.max())


def mask_stamp(photo: Path, segmenter: Segmenter, regions: int | None) -> str:
    return stamp(file_digest(photo), segmenter.digest(), regions)


def claim_mask(
    guard: Guard, path: Path, photo: Path, wanted: str, users: MaskUsers
) -> Output | None:
    """None if `path` already is the mask with the `wanted` stamp."""
    found = segmentation_stamp(path) if path.is_file() else None
    if found == wanted:
        return None
    return guard.claim(path, SEGMENTATION, used_by=users.find(path, photo) if found else None)


@dataclass(frozen=True)
class SegmentJob:
    folder: Path
    segmenter: Segmenter
    regions: int | None = None
    rule: Rule = Rule.OURS_ONLY
    ending: str = ".png"
    users: MaskUsers = field(default_factory=MaskUsers)

    def __call__(self, samples: Sequence[Sample]) -> list[Outcome]:
        return [attempt(sample, partial(self._is_made, sample)) for sample in samples]

    def path(self, sample: Sample) -> Path:
        return self.folder / f"{sample.name}{self.ending}"

    def update(self, sample: Sample) -> FeatureSet | None:
        """Write the sample's mask and give the photo's features, or None if the mask is current."""
        photo = sample.require_photo()
        wanted = mask_stamp(photo, self.segmenter, self.regions)
        output = claim_mask(Guard(self.rule, [photo]), self.path(sample), photo, wanted, self.users)
        if output is None:
            return None
        picture = read_photo(photo).image
        features = self.segmenter.features_of(picture)
        mask = self.segmenter.segment(picture, self.regions, features)
        output.write(encode_segmentation(mask, picture, wanted))
        return features

    def _is_made(self, sample: Sample) -> bool:
        return self.update(sample) is not None
