"""How far an image has got, and what in it most needs a look."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from bownership.annotate.catalogue import Item
from bownership.core.pairs import Pair, border_lengths, find_pairs
from bownership.core.result import Ownership
from bownership.errors import InputError

Stage = Literal["unknown", "new", "started", "done", "changed", "faulty"]
_SUREST_REVIEWED = 0.99


@dataclass(frozen=True)
class Progress:
    stage: Stage = "unknown"
    doubt: float | None = None  # the share of its border length that the model expects to be wrong
    pairs: tuple[float, ...] = ()  # the probability of each that nobody has checked

    @classmethod
    def of(cls, result: Ownership, stage: Stage) -> Progress:
        lengths = border_lengths(result.borders)
        wrong = sum(n * (1 - b.probability) for b, n in zip(result.borders, lengths, strict=True))
        pairs = tuple(pair.probability for pair in unchecked_pairs(result))
        return cls(stage, round(wrong / max(1, sum(lengths)), 4), pairs)


def finished_progress(item: Item) -> Progress | None:
    """Of an image that is done, and whose mask's file is as it was. No pixel is read for this."""
    mask = item.sample.mask
    with suppress(InputError):
        saved = item.saved_files().load()
        digest = saved and saved.source.file_digest
        if saved and mask and digest and digest == mask.file_digest():
            return Progress.of(saved, "done") if stage_of(saved, True) == "done" else None
    return None


def stage_of(result: Ownership, is_saved: bool) -> Stage:
    predicted = [border.status == "predicted" for border in result.borders] or [not is_saved]
    return "done" if not any(predicted) else "new" if all(predicted) else "started"


def unchecked_pairs(result: Ownership) -> list[Pair]:
    """Least certain first. They are judged by their owners alone, as the page draws them."""
    borders = [
        replace(b, occlusion=None, status="predicted" if b.basis == "unseen" else b.status)
        for b in result.borders
    ]
    pairs = (pair for pair in find_pairs(borders, result.size) if pair.status == "predicted")
    unsure = (pair for pair in pairs if pair.probability < _SUREST_REVIEWED)
    return sorted(unsure, key=lambda pair: pair.probability)
