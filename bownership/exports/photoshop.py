"""Photoshop's PSD, which GIMP, Krita and most compositing tools open too."""

import struct

import numpy as np

from bownership.arrays import Array
from bownership.exports.format import FileExport
from bownership.exports.layer_stack import TAKES, LayerStack
from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind
from bownership.limits import check_limit
from bownership.matting.cutting import Layer

# The format's own limits.
_LONGEST_SIDE, _MOST_LAYERS, _MOST_BYTES = 30_000, 8000, 2**31 - 1
_CHANNELS = (0, 1, 2, -1)  # red, green, blue and transparency
_DENSE = 0.5  # of a layer's box
_RGB, _RAW, _PACKBITS, _PROFILE = 3, b"\0\0", b"\0\1", 1039


def _encode(subject: Subject, ending: str) -> bytes:
    check_limit(max(subject.size), _LONGEST_SIDE, "pixels along a side of a PSD")
    layers = LayerStack(subject, _MOST_LAYERS)
    encoded = layers.encoded(_box_and_channels)[::-1]  # the format starts at the back
    records = [_record(name, *each) for name, each in zip(layers.names[::-1], encoded, strict=True)]
    body = [len(records).to_bytes(2), *records, *(c for _, channels in encoded for c in channels)]
    body.append(bytes(-sum(map(len, body)) % 4))
    length, (width, height) = sum(map(len, body)), layers.size
    check_limit(length + 3 * width * height, _MOST_BYTES, "bytes in a PSD")
    profile = layers.profile or b""
    resource = struct.pack(">4sHHI", b"8BIM", _PROFILE, 0, len(profile)) + _padded(profile, 2)
    return b"".join(
        [
            struct.pack(">4sH6xHIIHHI", b"8BPS", 1, 3, height, width, 8, _RGB, 0),
            _counted(resource if profile else b""),
            struct.pack(">II", length + 8, length),
            *body,
            bytes(4),  # no global layer mask
            _RAW,
            *(layers.photo.tobytes("raw", channel) for channel in "RGB"),
        ]
    )


def _box_and_channels(layer: Layer) -> tuple[bytes, list[bytes]]:
    height, width, _ = layer.pixels.shape
    box = struct.pack(">4i", layer.top, layer.left, layer.top + height, layer.left + width)
    # PackBits is slow on a photo's pixels, and only shortens the clear ones.
    is_dense = np.mean(layer.pixels[::8, ::8, 3] > 0) > _DENSE
    store = _raw if is_dense else _packbits
    colours = [store(layer.pixels[..., each]) for each in range(3)]
    return box, [*colours, _packbits(layer.pixels[..., 3])]


def _raw(values: Array) -> bytes:
    return b"".join([_RAW, np.ascontiguousarray(values).data])


def _packbits(values: Array) -> bytes:
    from imagecodecs import packbits_encode  # slow to import

    # `ascontiguousarray` would leave a single pixel with a stride that the encoder refuses.
    rows = list(map(packbits_encode, values.copy()))
    return b"".join([_PACKBITS, np.array(list(map(len, rows)), ">u2").tobytes(), *rows])


def _record(name: str, box: bytes, channels: list[bytes]) -> bytes:
    """The name is there twice: in ASCII for old readers, and in Unicode."""
    short, wide = name.encode("ascii", "replace")[:31], name[:255].encode("utf-16-be", "replace")
    unicode_name = _counted(_padded((len(wide) // 2).to_bytes(4) + wide, 4))
    extra = bytes(8) + _padded(bytes([len(short)]) + short, 4) + b"8BIMluni" + unicode_name
    lengths = (struct.pack(">hI", n, len(c)) for n, c in zip(_CHANNELS, channels, strict=True))
    blend = b"8BIMnorm" + bytes([255, 0, 0, 0])  # opaque, unclipped and visible
    return b"".join([box, len(channels).to_bytes(2), *lengths, blend, _counted(extra)])


def _counted(data: bytes) -> bytes:
    return len(data).to_bytes(4) + data


def _padded(data: bytes, multiple: int) -> bytes:
    return data + bytes(-len(data) % multiple)


PHOTOSHOP = FileExport(kind=OutputKind("Photoshop file", (".psd",)), encode=_encode, takes=TAKES)
