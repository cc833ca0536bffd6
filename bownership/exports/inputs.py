"""The photo and mask of a result that is being exported. They are read when first used."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from PIL import Image

from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.core.matching import (
    BorderMatch,
    another_mask,
    describe_unused,
    mask_has_changed,
    match_borders,
)
from bownership.core.reading import EDITED, Notes, Reading
from bownership.core.result import Ownership
from bownership.errors import InputError, warn_unused
from bownership.files.images import PhotoInput, read_photo
from bownership.files.reading import naming
from bownership.geometry.cover import Cutout
from bownership.geometry.regions import resized
from bownership.geometry.sizes import Size, same_aspect
from bownership.masks.as_drawn import drawn_objects
from bownership.masks.edited import Edits, read_edits
from bownership.masks.fitting import read_image
from bownership.masks.greys import IDS_KIND
from bownership.masks.partition import MaskValue, decode_value, decoding_value, interpret
from bownership.masks.region_map import RegionMap
from bownership.masks.sources import MaskInput, MaskSource, OpenMasks, locate_mask

_LEAST_CARRIED = 0.95  # of the border length, for a changed mask to count as the result's


@dataclass(frozen=True)
class Inputs:
    result: Ownership
    file: Path | None = None  # that the result was loaded from
    given_photo: PhotoInput | None = None
    given_mask: MaskInput | None = None
    masks: OpenMasks = field(default_factory=OpenMasks)

    @property
    def photo_file(self) -> Path | None:
        given = self.given_photo
        return Path(given) if isinstance(given, str | Path) else self.result.source.photo

    @property
    def photo_name(self) -> Path:
        """The photo's file or, failing that, a name without an ending."""
        return self.photo_file or Path(self.stem)

    @property
    def size(self) -> Size:
        return self.result.size or self.image.size

    @property
    def mask_file(self) -> Path | None:
        """An edited mask lies with its labels, so one that is given beside it is its original."""
        given, recorded = self.given_mask, _existing(self.result.source.mask)
        if given is not None and not isinstance(given, str | Path):
            return None
        return recorded if given is None or (recorded and self._is_edited) else Path(given)

    @cached_property
    def edits(self) -> Edits | None:
        file = self.mask_file
        return read_edits(file) if self._is_edited and file and file.is_file() else None

    @property
    def original_file(self) -> Path | None:
        """The user's own mask, even where it has been edited."""
        if not (self.edits and self.mask_file):
            return self.mask_file
        recorded = Path(
            os.path.normpath(self.mask_file.resolve().parent / self.edits.original.path)
        )
        given = Path(self.given_mask) if isinstance(self.given_mask, str | Path) else recorded
        return _existing(given if given.suffix == recorded.suffix else recorded)

    def files(self) -> list[Path | None]:
        """Those that it is known to come from, before any is opened."""
        given = [Path(p) for p in (self.given_photo, self.given_mask) if isinstance(p, str | Path)]
        return [self.file, self.result.source.photo, self.result.source.mask, *given]

    def files_read(self) -> list[Path | None]:
        mask = vars(self).get("_mask")
        return [*(mask.files() if isinstance(mask, MaskSource) else ()), self.original_file]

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
        return read_image(self._photo_input(), self._mask, source.options)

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
        return resized(self.image.mask, *self.size[::-1])

    @cached_property
    def reading(self) -> Reading:
        """Of the mask as it is now. Unless its file has changed, no pixel need be read for this."""
        result, file = self.result, self.mask_file
        if file is None and self.given_mask is None and result.traced is not None:
            return result.reading or Reading("", 0)
        digest = file and MaskSource(file).file_digest()
        if result.reading and digest and digest == result.source.file_digest:
            return result.reading
        fresh = (
            self if result.traced is None else replace(self, result=replace(result, traced=None))
        )
        _ = fresh.match  # refuses another mask
        return fresh.image.reading or Reading("", 0)

    @cached_property
    def instances(self) -> list[int]:
        """A file without a border does not say which object fills its image."""
        if self.result.regions or not self.reading.objects:
            return self.result.instances
        return list(self.image.borders.regions.ids.tolist())

    def drawn_instances(self) -> Iterator[tuple[int, Cutout]]:
        """At the photo's size, and with no repaired pixel."""
        result, orientation = self.result, self.reading.orientation
        wanted = set(self.instances)
        if self.given_mask is None and self.mask_file is None and result.traced is not None:
            held = RegionMap("", (result.as_read or result.traced.regions).mask)
            yield from drawn_objects(held, wanted, self.size, 1)
            return
        mask = self._mask
        with mask.decoding() if isinstance(mask, MaskSource) else decoding_value():
            decoded = (
                mask.entry_for(None).read() if isinstance(mask, MaskSource) else decode_value(mask)
            )
            options = result.source.options
            is_grey = isinstance(decoded, Image.Image) and len(decoded.getbands()) == 1
            if is_grey and self.reading.kind == IDS_KIND and not self.reading.repaired:
                options = replace(options, repair=False)  # spares judging its values again
            found = interpret(decoded, self.size, options, Notes())
            yield from drawn_objects(found, wanted, self.size, orientation)

    @property
    def stem(self) -> str:
        return (self.photo_file or self.result.source.mask or self.file or Path("image")).stem

    @cached_property
    def _mask(self) -> MaskSource | MaskValue:
        if self.given_mask is not None and not isinstance(self.given_mask, str | Path):
            return self.given_mask
        if self.mask_file is None:
            raise _missing("mask", self.result.source.mask)
        source = locate_mask(self.mask_file, self.photo_file, self.result.source.options)
        return self.masks.with_entry(source, self.photo_file)

    @property
    def _is_edited(self) -> bool:
        return self.result.reading is not None and self.result.reading.kind == EDITED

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
