"""A result that is being exported, with its pixels, which are read when first used."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.core.layers import Layers
from bownership.core.matching import (
    BorderMatch,
    another_mask,
    describe_unused,
    mask_has_changed,
    match_borders,
)
from bownership.core.result import Ownership
from bownership.errors import InputError, warn_unused
from bownership.files.images import PhotoInput, read_photo
from bownership.files.reading import naming
from bownership.geometry.regions import Regions, find_regions, resized
from bownership.geometry.sizes import same_aspect
from bownership.masks.fitting import read_image
from bownership.masks.sources import MaskInput

_LEAST_CARRIED = 0.95  # of the border length, for a changed mask to count as the result's


@dataclass(frozen=True)
class Subject:
    result: Ownership
    file: Path | None = None  # that the result was loaded from
    given_photo: PhotoInput | None = None
    given_mask: MaskInput | None = None

    @property
    def photo_name(self) -> Path:
        """The photo's file or, failing that, a name without an ending."""
        source = self.result.source
        named = Path(self.given_photo) if isinstance(self.given_photo, str | Path) else source.photo
        return named or Path((source.mask or self.file or Path("image")).stem)

    def files(self) -> list[Path | None]:
        """Those that it is known to come from, before any is opened."""
        given = [Path(p) for p in (self.given_photo, self.given_mask) if isinstance(p, str | Path)]
        return [self.file, self.result.source.photo, self.result.source.mask, *given]

    def files_read(self) -> list[Path | None]:
        image: SegmentedImage | None = vars(self).get("image")
        return [image.source.mask, *image.other_files] if image else []

    @property
    def has_photo(self) -> bool:
        """Whether the result was made from a photo, or has been given one."""
        result = self.result
        return any(p is not None for p in (self.given_photo, result.photo, result.source.photo))

    @cached_property
    def photo(self) -> Image.Image:
        """At any size, but with the result's aspect."""
        found = self._photo_input()
        if found is None:
            raise _missing("photo", self.result.source.photo)
        image: SegmentedImage | None = vars(self).get("image")
        if image and image.photo and isinstance(found, str | Path):
            found = image.photo  # it is already decoded
        picture, size = read_photo(found), self.result.size
        if size and not same_aspect(size[::-1], picture.image.size):
            sizes = "{} x {}, but the result is for {} x {}".format(*picture.image.size, *size)
            raise InputError(f"{self.photo_name}: is {sizes}; give that with `photo=`")
        return picture.image

    @cached_property
    def image(self) -> SegmentedImage:
        result, source = self.result, self.result.source
        if self.given_mask is None and result.traced is not None:
            return SegmentedImage(
                result.photo, result.traced, result.names, source, result.mask_digest
            )
        mask = _existing(source.mask) if self.given_mask is None else self.given_mask
        if mask is None:
            raise _missing("mask", source.mask)
        return read_image(self._photo_input(), mask, source.options)

    @cached_property
    def match(self) -> BorderMatch:
        """The result's owners, on `image`'s borders."""
        found = match_borders(self.result, self.image)
        lost = sum(entry.length for entry, _ in found.unused)
        with naming(self.file) if self.file else nullcontext():
            if mask_has_changed(self.result, self.image) and not self._keeps_its_regions(lost):
                raise another_mask(self.image)
        for line in describe_unused(self.result, found):
            warn_unused(f"{self.file or 'the result'}: {line}")
        return found

    @cached_property
    def full_size_mask(self) -> Array:
        """The mask at the photo's size."""
        _ = self.match  # refuses another mask
        width, height = self.result.size or self.image.size
        return resized(self.image.mask, height, width)

    @cached_property
    def layers(self) -> Layers:
        return self.result.layers()

    def regions_front_first(self) -> tuple[Regions, list[int]]:
        """The regions at the photo's size, and their ids in the layers' order."""
        regions = find_regions(self.full_size_mask)
        place = {region: index for index, region in enumerate(self.layers.order)}
        return regions, sorted(regions.ids.tolist(), key=lambda id_: place.get(id_, len(place)))

    def _keeps_its_regions(self, lost: float) -> bool:
        """As a mask does that has only been repaired in another way."""
        pairs = {frozenset(ids) for ids in self.image.borders.side_ids.tolist()}
        borders = self.result.borders
        renamed = sum(b.length for b in borders if frozenset(b.regions) not in pairs)
        return max(lost, renamed) <= (1 - _LEAST_CARRIED) * sum(b.length for b in borders)

    def _photo_input(self) -> PhotoInput | None:
        if self.given_photo is not None:
            return self.given_photo
        return self.result.photo or _existing(self.result.source.photo)


def _existing(path: Path | None) -> Path | None:
    return path if path and path.exists() else None


def _missing(what: str, recorded: Path | None) -> InputError:
    lost = f"{recorded} is gone" if recorded else "the result does not say where it is"
    return InputError(f"this export needs the {what}, and {lost}; give it with `{what}=`")
