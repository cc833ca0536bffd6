"""A result's named layers, for the formats that hold their pixels."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bownership.exports.subject import Subject
from bownership.limits import check_limit
from bownership.matting.cutting import Cutter, Layer
from bownership.matting.packed import unpacked
from bownership.workers import available_cores

Encoded = TypeVar("Encoded")

TAKES = ("groups", "fill")
_MOST_THREADS = 4  # each holds a layer
_NAMES_SHOWN = 3


class LayerStack:
    def __init__(self, subject: Subject, most_layers: int, unmix: bool = True) -> None:
        self.names = [_name(subject, plane) for plane in subject.planes] or ["photo"]
        check_limit(len(self.names), most_layers, "layers, which `groups=` can merge,")
        layers = subject.image.borders.regions.paint(subject.plane_of_region)
        self.size, photo = subject.size, subject.photo
        self.photo = photo if photo.size == self.size else photo.resize(self.size)
        # A grey or CMYK photo has been converted, and its profile no longer fits.
        profile = photo.info.get("icc_profile") or b""
        self.profile: bytes | None = profile if profile[16:20] == b"RGB " else None
        self._cutter = Cutter(self.photo, layers, subject.choices.fill, unmix)

    def encoded(self, encode: Callable[[Layer], Encoded], merged: bool = False) -> list[Encoded]:
        """Each layer, front first. `merged` puts the whole photo before them."""

        def work(number: int) -> Encoded:
            cutter = self._cutter
            return encode(Layer(unpacked(cutter.photo)) if number < 0 else cutter.cut(number))

        with ThreadPoolExecutor(min(available_cores(), _MOST_THREADS)) as pool:
            return list(pool.map(work, range(-merged, len(self.names))))


def _name(subject: Subject, plane: list[int]) -> str:
    more = len(plane) - _NAMES_SHOWN
    return ", ".join(map(subject.result.name, plane[:_NAMES_SHOWN])) + f" and {more} more" * (
        more > 0
    )
