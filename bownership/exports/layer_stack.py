"""A result's named layers, for the formats that hold their pixels."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bownership.exports.subject import Subject
from bownership.limits import check_limit
from bownership.matting.cutting import Cutter, Layer
from bownership.matting.packed import packed, unpacked
from bownership.workers import available_cores

TAKES = ("groups", "fill")
_MOST_THREADS = 4  # each holds a layer
_NAMES_SHOWN = 3


class LayerStack:
    def __init__(self, subject: Subject, most_layers: int, unmix: bool = True) -> None:
        self.names = [_name(subject, plane) for plane in subject.planes] or ["photo"]
        check_limit(len(self.names), most_layers, "layers, which `groups=` can merge,")
        self._layers = subject.image.borders.regions.paint(subject.plane_of_region)
        self.size, photo = subject.size, subject.photo
        self.photo = photo if photo.size == self.size else photo.resize(self.size)
        # A grey or CMYK photo has been converted, and its profile no longer fits.
        profile = photo.info.get("icc_profile") or b""
        self.profile: bytes | None = profile if profile[16:20] == b"RGB " else None
        self._fill, self._unmix = subject.choices.fill, unmix

    def encoded[Encoded](
        self, encode: Callable[[Layer], Encoded], merged: bool = False
    ) -> list[Encoded]:
        """Each layer, front first. `merged` puts the whole photo before them."""
        photo = packed(self.photo)
        with ThreadPoolExecutor(min(available_cores(), _MOST_THREADS)) as pool:
            first = pool.map(encode, [Layer(unpacked(photo))] * merged)  # while edges are found
            cutter = Cutter(photo, self._layers, self._fill, self._unmix)
            rest = pool.map(lambda number: encode(cutter.cut(number)), range(len(self.names)))
            return [*first, *rest]


def _name(subject: Subject, plane: list[int]) -> str:
    shown = ", ".join(map(subject.result.name, plane[:_NAMES_SHOWN]))
    more = len(plane) - _NAMES_SHOWN
    return f"{shown} and {more} more" if more > 0 else shown
