"""A mask as a partition of the image."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bownership.arrays import Array
from bownership.core.result import UNLABELLED_NAME


@dataclass(frozen=True)
class RegionMap:
    """A partition as its file gave it, before any gap is closed."""

    ids: Array  # (H, W) integers
    names: dict[int, str] = field(default_factory=dict)
    unlabelled: int | None = None  # the id of pixels that belong to no object
    bands: tuple[int, ...] = ()  # ids that may be a void band
    made_for: str | None = None  # a sketch of the photo, in a mask that `segment` made


def named_map(ids: Array, names: Mapping[int, object], unlabelled: int) -> RegionMap:
    texts = {region: str("" if name is None else name).strip() for region, name in names.items()}
    given = {region: text for region, text in texts.items() if text}
    return RegionMap(ids, {**given, unlabelled: UNLABELLED_NAME}, unlabelled)
