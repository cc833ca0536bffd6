"""A folder with a PNG for each layer. All are as large as the photo, so they simply stack."""

import re

from bownership.exports.format import FolderExport
from bownership.exports.layer_stack import TAKES, LayerStack
from bownership.exports.subject import Subject
from bownership.files.fast_png import encode_png
from bownership.files.outputs import OutputKind

_MOST_LAYERS = 2000
_LONGEST_NAME = 50


def _encode(subject: Subject) -> dict[str, bytes]:
    layers = LayerStack(subject, _MOST_LAYERS)
    pngs = layers.encoded(
        lambda each: encode_png(each.pixels, (each.left, each.top, *layers.size), layers.profile)
    )
    digits = max(2, len(str(len(pngs))))
    names = (re.sub(r"\W+", "-", name)[:_LONGEST_NAME].strip("-") for name in layers.names)
    return {
        f"{number:0{digits}}-{name}.png": png
        for number, (name, png) in enumerate(zip(names, pngs, strict=True), 1)
    }


LAYERS = FolderExport(kind=OutputKind("layer", (".png",)), encode=_encode, takes=TAKES)
