"""The options of an export."""

from dataclasses import dataclass

from bownership.errors import InputError


@dataclass(frozen=True)
class Choices:
    """`export` describes each."""

    min_probability: float = 0
    groups: int | None = None
    fill: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_probability <= 1:
            raise InputError(f"`min_probability=` must be from 0 to 1, not {self.min_probability}")
        if self.groups is not None and self.groups < 1:
            raise InputError(f"`groups=` must be 1 or more, not {self.groups}")
