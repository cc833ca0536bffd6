"""What every importer gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bownership.datasets.writing import NewSample


@dataclass(frozen=True)
class ImportPlan:
    source: Path  # for messages
    readers: Sequence[Callable[[], NewSample]]  # one for each image
    left_out: int  # have labels but no photo, or a photo but no labels
