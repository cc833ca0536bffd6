"""One image of a folder, with its mask and its labels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from bownership.core import ownership_file
from bownership.core.image import SegmentedImage
from bownership.core.reading import DEFAULT_OPTIONS
from bownership.datasets.tables import OwnerRow
from bownership.errors import InputError
from bownership.masks.fitting import read_image
from bownership.masks.sources import MaskSource


@dataclass(frozen=True, slots=True)
class Sample:
    """One image's files. It holds no pixels, and can be sent to a worker."""

    name: str  # its path within the folder, without an ending
    photo: Path | None
    mask: MaskSource | None
    fault: str | None = None  # why it cannot be used, found while listing
    truth_maps: tuple[Path, ...] = ()
    annotations: tuple[Path, ...] = ()  # ownership files: NAME.json, then NAME.ownership.json
    owner_rows: Sequence[OwnerRow] = ()
    scene: str | None = None
    unedited: MaskSource | None = None  # the user's own mask, where an edited one takes its place

    @property
    def has_labels(self) -> bool:
        return bool(self.truth_maps or self.annotations or self.owner_rows)

    def files(self) -> list[Path | None]:
        return [
            self.photo,
            *(self.mask.files() if self.mask else ()),
            *(self.unedited.files() if self.unedited else ()),
            *self.truth_maps,
            *self.annotations,
        ]

    def require_photo(self) -> Path:
        if self.fault or self.photo is None:
            raise self._error(f"{self.name}: has no photo")
        return self.photo

    def with_mask(self, path: Path) -> Sample:
        return replace(self, mask=MaskSource(path))

    def with_edited_mask(self, path: Path) -> Sample:
        return replace(self, mask=MaskSource(path), unedited=self.mask)

    def read(self) -> SegmentedImage:
        if self.fault or self.mask is None:
            raise self._error(f"{self.photo}: has no mask")
        mask = self.mask
        if mask.options == DEFAULT_OPTIONS and self.annotations:
            # Its labels lie on the regions that their maker saw.
            with suppress(InputError):
                options = ownership_file.load(self.annotations[0]).source.options
                mask = replace(mask, options=options)
        return read_image(self.photo, mask)

    def _error(self, otherwise: str) -> InputError:
        error = InputError(self.fault or otherwise)
        error.names_file = True
        return error
