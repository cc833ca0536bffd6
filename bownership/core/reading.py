"""How a mask is to be read, and what it was taken for."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from bownership.errors import InputError

MaskKind = Literal["ids", "colours", "matte", "alpha", "stack", "polygons", "none"]
DEFAULT_MIN_SCORE = 0.25
SEGMENTED = "a mask made from the photo"
EDITED = "an edited mask"  # in `annotate`, so it is upright, and exactly as its maker saw it


@dataclass(frozen=True, slots=True)
class MaskOptions:
    """What the user has said about masks. `label` describes each."""

    annotator: int = 1
    mask_kind: str | None = None
    repair: bool = True
    min_score: float = DEFAULT_MIN_SCORE
    parts: bool = False
    # A file from 0.1.0 fits the regions that it saw: every object kept, the smaller of two
    # showing, and every gap closed.
    first_rules: bool = False

    def __post_init__(self) -> None:
        if self.mask_kind not in (None, *get_args(MaskKind)):
            kinds = ", ".join(get_args(MaskKind))
            raise InputError(f"`mask_kind=` must be one of {kinds}, not {self.mask_kind!r}")
        if not 0 <= self.min_score <= 1:
            raise InputError(f"`min_score=` must be from 0 to 1, not {self.min_score}")


DEFAULT_OPTIONS = MaskOptions()


@dataclass(frozen=True)
class Reading:
    """What a mask was taken for, and what was done to it.

    Attributes
    ----------
    kind : str
        Such as "COCO instances" or "a soft matte".
    objects : int
        The regions that show, without the unlabelled one.
    repaired, left_out : dict
        How many there were of each fault, by its name.
    background : tuple of int
        The ids that are no object, such as a label image's 0.
    stuff : tuple of int
        Those whose category the file calls stuff, such as grass.
    orientation : int
        The EXIF orientation by which the mask was turned to lie on its photo.

    Examples
    --------
    >>> print(bownership.label(photo, mask).reading)
    Read a label image with 6 objects.
    """

    kind: str
    objects: int
    repaired: Mapping[str, int] = field(default_factory=dict)
    left_out: Mapping[str, int] = field(default_factory=dict)
    background: tuple[int, ...] = ()
    stuff: tuple[int, ...] = ()
    orientation: int = 1

    def __str__(self) -> str:
        if self.kind == SEGMENTED:
            return (
                f"Segmented the photo into {counted(self.objects, 'region')}, for want of a mask."
            )
        return f"Read {self.kind} with {counted(self.objects, 'object')}.{_changes(self)}"


@dataclass
class Notes:
    """Gathers what is done to one mask while it is read."""

    repaired: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    voids: set[int] = field(default_factory=set)  # the ids that were found to be void bands
    orientation: int = 1


@dataclass
class Readings(Notes):
    """The sum of a folder's readings."""

    kinds: Counter[str] = field(default_factory=Counter)
    objects: int = 0

    @classmethod
    def of(cls, readings: Iterable[Reading | None]) -> Readings:
        total = cls()
        for reading in readings:
            total.add(reading)
        return total

    def add(self, reading: Reading | None) -> None:
        if reading:
            self.kinds[reading.kind] += 1
            self.objects += reading.objects
            self.repaired.update(reading.repaired)
            self.left_out.update(reading.left_out)

    def lines(self) -> list[str]:
        masks, objects = counted(self.kinds.total(), "mask"), counted(self.objects, "object")
        line = f"Read {masks} with {objects}: {_listed(self.kinds)}.{_changes(self)}"
        return [line] if self.kinds else []


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _changes(done: Reading | Notes) -> str:
    headed = (("Repaired", done.repaired), ("Left out", done.left_out))
    return "".join(f" {heading}: {_listed(counts)}." for heading, counts in headed if counts)


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in Counter(counts).most_common())
