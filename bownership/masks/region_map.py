"""A mask as a partition of the image."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bownership.arrays import Array
from bownership.core.backdrops import UNLABELLED_NAME


@dataclass(frozen=True)
class RegionMap:
    """A partition as its file gave it, before any gap is closed."""

    kind: str
    ids: Array  # (H, W) integers
    names: dict[int, str] = field(default_factory=dict)
    # The id of pixels that belong to no object. Unless `names` says so, that is only the custom.
    unlabelled: int | None = None
    bands: tuple[int, ...] = ()  # ids that may be a void band
    is_speckled: bool = False  # by its tool, which leaves islands and pinholes
    stuff: frozenset[int] = frozenset()


def named_map(kind: str, ids: Array, names: Mapping[int, object], unlabelled: int) -> RegionMap:
    texts = {region: str("" if name is None else name).strip() for region, name in names.items()}
    given = {region: text for region, text in texts.items() if text}
    return RegionMap(kind, ids, {**given, unlabelled: UNLABELLED_NAME}, unlabelled)
