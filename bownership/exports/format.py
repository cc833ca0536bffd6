"""What every export offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bownership.arrays import Array
from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind

Record = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Export:
    kind: OutputKind
    takes: tuple[str, ...] = ()  # the names of the `Choices` that apply to it
    can_be_truth: bool = False  # people train on it, so it matters whose owners it holds

    @property
    def is_layered(self) -> bool:
        """Whether it puts the regions in one order, which may go against some pairs."""
        return "groups" in self.takes


@dataclass(frozen=True, kw_only=True)
class FileExport(Export):
    """A file for each image."""

    encode: Callable[[Subject, str], bytes]  # the second is the output's ending, such as ".npz"
    array: Callable[[Subject], Array] | None = None


@dataclass(frozen=True, kw_only=True)
class FolderExport(Export):
    """A folder for each image."""

    encode: Callable[[Subject], dict[str, bytes]]  # by file name


@dataclass(frozen=True, kw_only=True)
class JoinedExport(Export):
    """One file for any number of images. Workers make the parts, which must be picklable."""

    part: Callable[[Subject], Any]
    join: Callable[[Sequence[Any], list[str]], bytes]  # it may add notes for the user to the list
    left_out: Callable[[Sequence[Any]], int] = lambda parts: 0
    records: Callable[[Subject], list[Record]] | None = None
