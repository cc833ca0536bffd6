"""Writes large RGBA PNGs several times faster than Pillow, which tries each filter on each row."""

import struct
import zlib
from typing import cast

import numpy as np

from bownership.arrays import Array

_UP = 2  # the filter that stores each byte less the one above it


def encode_png(
    pixels: Array, canvas: tuple[int, int, int, int] | None = None, profile: bytes | None = None
) -> bytes:
    """(h, w, 4) `pixels`. `canvas` is their left and top, and the size, of a larger clear image."""
    from imagecodecs import deflate_encode, zlibng_encode  # slow to import

    left, top, width, height = canvas or (0, 0, pixels.shape[1], len(pixels))
    values = pixels.reshape(len(pixels), -1)
    rows = np.zeros((height + 1, 1 + 4 * width), np.uint8)
    rows[:, 0] = _UP
    changes = rows[top : top + len(values) + 1, 1 + 4 * left :][:, : values.shape[1]]
    changes[0], changes[-1] = values[0], -values[-1]
    np.subtract(values[1:], values[:-1], out=changes[1:-1])
    # One library is faster on a photo, and the other on clear pixels.
    is_full = 3 * 64 * np.count_nonzero(pixels[::8, ::8, 3]) > width * height
    filtered = cast(bytes, rows[:-1])  # any buffer will do
    data = deflate_encode(filtered, 1) if is_full else zlibng_encode(filtered, 2)
    head = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    colours = _chunk(b"iCCP", b"Photo\0\0" + zlib.compress(profile)) if profile else []
    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n",
            *head,
            *colours,
            *_chunk(b"IDAT", bytes(data)),
            *_chunk(b"IEND", b""),
        ]
    )


def _chunk(kind: bytes, data: bytes) -> list[bytes]:
    return [len(data).to_bytes(4), kind, data, zlib.crc32(data, zlib.crc32(kind)).to_bytes(4)]
