"""The exports that are one PNG: the truth map, and the layer order as depth."""

from collections.abc import Callable
from functools import partial

from PIL import Image

from bownership.arrays import Array
from bownership.core.truth_map import draw_truth_map
from bownership.exports.format import FileExport
from bownership.exports.subject import Subject
from bownership.files.images import encode_image
from bownership.files.outputs import OutputKind
from bownership.geometry.regions import resized


def _truth_map(subject: Subject) -> Array:
    """At the mask's size, as a data folder needs it."""
    return draw_truth_map(subject.match.parts.borders, subject.match.in_front())


def _depth(subject: Subject) -> Array:
    width, height = subject.size
    return resized(subject.image.borders.regions.paint(subject.plane_of_region + 1), height, width)


def _encode(draw: Callable[[Subject], Array], subject: Subject, ending: str) -> bytes:
    return encode_image(Image.fromarray(draw(subject)), ending)


MAP = FileExport(
    kind=OutputKind("truth map", (".png",), needs_ending=True),
    encode=partial(_encode, _truth_map),
    array=_truth_map,
    can_be_truth=True,
)
DEPTH = FileExport(
    kind=OutputKind("depth map", (".png",), needs_ending=True),
    encode=partial(_encode, _depth),
    array=_depth,
    takes=("groups",),
)
