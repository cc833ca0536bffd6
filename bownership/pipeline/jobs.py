"""The work on one image of a folder. It is the same on one core, on many, and on a cluster."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from bownership import __version__
from bownership.core import ownership_file
from bownership.core.features import FeatureSet
from bownership.core.image import SegmentedImage
from bownership.datasets.samples import Sample
from bownership.errors import BownershipError, InputError
from bownership.files.digests import file_digest
from bownership.files.images import read_photo, write_image
from bownership.files.paths import relative_path
from bownership.masks.label_image import ForeignMaskError, mask_stamp, write_mask
from bownership.models.base import Model
from bownership.pipeline.label import label_image
from bownership.segmenters.base import Segmenter


@dataclass(frozen=True)
class Outcome:
    state: Literal["done", "current", "failed"]
    message: str = ""


def stamp(*parts: object) -> str:
    return hashlib.sha256(repr((__version__, *parts)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class SegmentJob:
    output: Path
    segmenter: Segmenter
    regions: int | None = None
    ending: str = ".png"

    def __call__(self, samples: Sequence[Sample]) -> list[Outcome]:
        outcomes = []
        for sample in samples:
            try:
                outcomes.append(Outcome("done" if self.update(sample) else "current"))
            except BownershipError as error:
                outcomes.append(Outcome("failed", str(error)))
        return outcomes

    def path(self, sample: Sample) -> Path:
        return self.output / f"{sample.name}{self.ending}"

    def update(self, sample: Sample) -> bool:
        """Write the sample's mask, unless it is current. Says whether it did."""
        photo = sample.require_photo()
        wanted = stamp(file_digest(photo), self.segmenter.digest(), self.regions)
        if mask_stamp(self.path(sample)) == wanted:
            return False
        mask = self.segmenter.segment(read_photo(photo).image, self.regions)
        write_mask(self.path(sample), mask, wanted)
        return True


@dataclass(frozen=True)
class LabelJob:
    output: Path
    model: Model
    explain: bool = False
    overlays: Path | None = None

    def __call__(self, samples: Sequence[Sample]) -> list[Outcome]:
        """Takes several samples so that a GPU can run the backbone on them together."""
        outcomes: dict[int, Outcome] = {}
        images: dict[int, SegmentedImage] = {}
        for index, sample in enumerate(samples):
            try:
                if image := self._read_if_stale(sample):
                    images[index] = image
                outcomes[index] = Outcome("done" if image else "current")
            except BownershipError as error:
                outcomes[index] = Outcome("failed", str(error))
        features = self._features(images)
        for index, image in images.items():
            try:
                self._write(samples[index].name, image, features.get(index))
            except BownershipError as error:
                outcomes[index] = Outcome("failed", f"{samples[index].name}: {error}")
        return list(outcomes.values())

    def _read_if_stale(self, sample: Sample) -> SegmentedImage | None:
        earlier = ownership_file.earlier_result(self.output / f"{sample.name}.json")
        if sample.fault:
            raise InputError(sample.fault)
        if sample.mask is None:
            sample = self._segmented(sample)
        # Their places count too, because the result records them.
        photo = sample.photo and (
            file_digest(sample.photo),
            relative_path(sample.photo, self.output),
        )
        mask = sample.mask and (sample.mask.digest(), relative_path(sample.mask.path, self.output))
        wanted = stamp(photo, mask, self.model.digest, self.explain, bool(self.overlays))
        drawn = self.overlays is None or (self.overlays / f"{sample.name}.overlay.jpg").exists()
        source = earlier and earlier.get("source")
        if isinstance(source, dict) and source.get("stamp") == wanted and drawn:
            return None
        image = sample.read()
        return replace(image, source=replace(image.source, stamp=wanted))

    def _segmented(self, sample: Sample) -> Sample:
        from bownership.segmenters.table import segmenter_for

        job = SegmentJob(self.output, segmenter_for(self.model), None, ".mask.png")
        with suppress(ForeignMaskError):  # the user has improved it, so it is used as it is
            job.update(sample)
        return sample.with_mask(job.path(sample))

    def _features(self, images: dict[int, SegmentedImage]) -> dict[int, FeatureSet]:
        photos = {index: image.photo for index, image in images.items() if image.photo}
        return dict(zip(photos, self.model.run_backbones(list(photos.values())), strict=True))

    def _write(self, name: str, image: SegmentedImage, features: FeatureSet | None) -> None:
        result = label_image(image, self.model, self.explain, features)
        if self.overlays:
            write_image(self.overlays / f"{name}.overlay.jpg", result.overlay())
        ownership_file.save(result, self.output / f"{name}.json")  # last: it marks the image done
