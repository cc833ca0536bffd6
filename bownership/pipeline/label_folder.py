"""Labels every image of a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from bownership.core import ownership_file
from bownership.core.features import FeatureSet
from bownership.core.image import SegmentedImage
from bownership.core.reading import DEFAULT_MIN_SCORE, MaskOptions
from bownership.datasets.listing import list_folder, with_edited_masks
from bownership.datasets.samples import Sample
from bownership.files.digests import file_digest
from bownership.files.images import encode_image
from bownership.files.outputs import Guard, Output, Rule, refuse_inputs
from bownership.files.paths import relative_path
from bownership.masks.folders import MADE_MASK_ENDING
from bownership.masks.png import segmentation_stamp
from bownership.models.base import Model
from bownership.models.loading import ModelInput, load_model
from bownership.pipeline.folder_run import FolderReport, Outcome, attempt, located, run_job, stamp
from bownership.pipeline.label import label_image
from bownership.pipeline.label_one import OVERLAY
from bownership.pipeline.segment_files import SegmentJob
from bownership.segmenters.table import segmenter_for
from bownership.workers import Progress, no_progress


def label_folder(
    folder: str | Path,
    output: str | Path,
    model: ModelInput = "fast",
    *,
    masks: str | Path | None = None,
    annotator: int = 1,
    mask_kind: str | None = None,
    repair: bool = True,
    min_score: float = DEFAULT_MIN_SCORE,
    parts: bool = False,
    explain: bool = False,
    overlays: str | Path | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> FolderReport:
    """Write `output/NAME.json` for each image. Results that are up to date are left as they are.

    Parameters
    ----------
    folder : str or Path
        A data set as it lies on disk, or a plain folder of photos. Subfolders are mirrored.
    output : str or Path
    model, annotator, mask_kind, repair, min_score, parts, explain : optional
        As for `label`.
    masks : str or Path, optional
        A folder of masks, or one file for many images. Without it, masks are looked for where data
        sets keep them, and photos that have none are segmented.
    overlays : str or Path, optional
        A folder to draw the results in.
    force : bool
        Also replace files that bownership did not write, or that have been edited.
    jobs : int, optional
        How many cores to use. The default is all. With more than one, call this function under
        `if __name__ == "__main__":`.
    scheduler : str, optional
        The address of a Dask cluster to run on.
    progress : callable, optional
        Is called with a stage's name, the steps done, and the steps in all.

    Returns
    -------
    FolderReport
        A bad file is listed in it, and does not stop the rest.

    Examples
    --------
    >>> [bownership.label_folder("samples", "results", jobs=1).done for run in range(2)]
    [3, 0]
    """
    loaded, rule = load_model(model), Rule.OURS_ONLY.unless(force)
    place = partial(located, scheduler=scheduler)
    options = MaskOptions(annotator, mask_kind, repair, min_score, parts)
    folders = [place(path) for path in (output, overlays) if path]
    listing = list_folder(place(folder), place(masks) if masks else None, options, folders)
    if not masks and mask_kind != "none":
        listing = with_edited_masks(listing, place(folder))
    samples = listing.samples
    masks_job = SegmentJob(place(output), segmenter_for(loaded), None, rule, MADE_MASK_ENDING)
    job = _LabelJob(
        place(output), place(overlays) if overlays else None, loaded, explain, masks_job
    )
    inputs = chain(loaded.files(), (file for sample in samples for file in sample.files()))
    refuse_inputs((path for sample in samples for path in job.paths(sample)), inputs)
    return run_job(job, listing, loaded, folders, jobs, scheduler, progress, segments=True)


@dataclass(frozen=True)
class _Pending:
    image: SegmentedImage
    file: Output
    picture: Output | None


@dataclass(frozen=True)
class _LabelJob:
    folder: Path
    overlays: Path | None
    model: Model
    explain: bool
    masks: SegmentJob  # for photos that have none

    def __call__(self, samples: Sequence[Sample]) -> list[Outcome]:
        pending: dict[int, _Pending] = {}

        def read(index: int) -> bool:
            if found := self._read_if_stale(samples[index]):
                pending[index] = found
            return found is not None

        outcomes = [attempt(sample, partial(read, index)) for index, sample in enumerate(samples)]
        images = {index: each.image for index, each in pending.items()}
        photos = {n: each.photo for n, each in images.items() if each.photo and not each.features}
        for index, features in zip(
            photos, self.model.run_backbones([*photos.values()]), strict=True
        ):
            pending[index] = replace(
                pending[index], image=replace(images[index], features=features)
            )
        for index, each in pending.items():
            outcome = attempt(samples[index], partial(self._write, each))
            outcomes[index] = replace(outcome, reading=each.image.reading)
        return outcomes

    def paths(self, sample: Sample) -> list[Path]:
        """The ownership file, and then any overlay."""
        pictures = [self.overlays / f"{sample.name}.overlay.jpg"] if self.overlays else []
        return [self.folder / f"{sample.name}.json", *pictures]

    def _read_if_stale(self, sample: Sample) -> _Pending | None:
        guard, (path, *drawn) = Guard(self.masks.rule), self.paths(sample)
        file = guard.claim(path, ownership_file.PREDICTION, "predictions")
        picture = guard.claim(drawn[0], OVERLAY) if drawn else None
        features = None
        if sample.mask is None or sample.fault:
            sample, features = self._segmented(sample)
        # Their places count too, because the result records them.
        photo = sample.photo and (
            file_digest(sample.photo),
            relative_path(sample.photo, path.parent),
        )
        mask = sample.mask and (sample.mask.digest(), relative_path(sample.mask.path, path.parent))
        wanted = stamp(photo, mask, self.model.digest, self.explain, bool(self.overlays))
        is_whole = file.is_ours and (picture is None or picture.is_ours)
        if is_whole and ownership_file.has_stamp(path, wanted):
            return None
        image = replace(sample.read(), features=features or {})
        return _Pending(replace(image, source=replace(image.source, stamp=wanted)), file, picture)

    def _segmented(self, sample: Sample) -> tuple[Sample, FeatureSet | None]:
        sample.require_photo()
        path = self.masks.path(sample)
        # One that the user has improved is an input from then on.
        is_ours = not path.exists() or segmentation_stamp(path) is not None
        features = self.masks.update(sample) if is_ours else None
        return sample.with_mask(path), features

    def _write(self, pending: _Pending) -> bool:
        result = label_image(pending.image, self.model, self.explain)
        if pending.picture:
            pending.picture.write(encode_image(result.overlay(), pending.picture.ending))
        file = pending.file  # last, since it holds the stamp
        file.write(ownership_file.encode(result, file.path.parent))
        return True
