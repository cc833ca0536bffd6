"""What every export offers."""

from collections.abc import Callable
from dataclasses import dataclass

from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind


@dataclass(frozen=True)
class Export:
    kind: OutputKind
    encode: Callable[[Subject, str], bytes]  # the second is the output's ending, such as ".npz"
    is_layered: bool = False  # it puts the regions in one order, which may break cycles
    can_be_truth: bool = False  # people train on it, so it matters whose owners it holds
