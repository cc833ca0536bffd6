"""A line within an output that says what kind it is, and shows whether it has been edited.

The line is "bownership KIND: HOLDS: from STAMP: DIGEST", where the middle two are optional. It goes
where its format has room for a comment, at the end of the file or at its very start. The digest
covers all the rest. In a file that other tools must find nothing strange in, the line is spelt in
blanks: a last line with a space or a tab for each bit.
"""

import hashlib
import operator
import re
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

# Whether the owners in a file are a model's or a person's.
Holds = Literal["predictions", "labels", "both"]

_LINE = re.compile(
    rb"bownership ([A-Za-z ]{1,40}): (?:(predictions|labels|both): )?(?:from ([0-9a-f]{16}): )?"
    rb"(?P<digest>[0-9a-f]{16})"
)
_MARGIN = 160  # bytes at each end, within which the line lies
_PNG, _PNG_END = b"\x89PNG", 12
_MAT_TEXT = 116  # bytes
_BLANKS = re.compile(rb"\n((?:[ \t]{8}){28,%d})\n\Z" % _MARGIN)
_TO_BLANKS, _TO_BITS = bytes.maketrans(b"01", b" \t"), bytes.maketrans(b" \t", b"01")


@dataclass(frozen=True)
class Seal:
    kind: str
    holds: Holds | None = None
    stamp: str | None = None  # of what it was made from, in a format with no other place for that

    @property
    def has_labels(self) -> bool:
        return self.holds in ("labels", "both")


def sealed(content: bytes, seal: Seal, in_blanks: bool = False) -> bytes:
    embed = next((embed for start, embed in _EMBEDDINGS if content.startswith(start)), _in_csv)
    parts = (f"bownership {seal.kind}", seal.holds, seal.stamp and f"from {seal.stamp}")
    line = "".join(f"{part}: " for part in parts if part).encode()
    if in_blanks:
        content = content.rstrip() + b"\n"
        line += hashlib.sha256(content + line).hexdigest()[:16].encode()
        bits = "".join(f"{byte:08b}" for byte in line).encode()
        return content + bits.translate(_TO_BLANKS) + b"\n"
    draft = embed(content, line + b"0" * 16)
    return embed(content, line + _digest(draft, _find(draft)[-1]))


def read_seal(path: Path) -> Seal | None:
    """None unless the file is exactly as bownership wrote it."""
    try:
        with path.open("rb") as file:
            ends = file.read(_MARGIN)
            file.seek(max(0, path.stat().st_size - 9 * _MARGIN))
            ends += file.read()
        blanks = _BLANKS.search(ends)
        if not (blanks or _LINE.search(ends)):  # spares reading a large file of another's
            return None
        content = path.read_bytes()
    except OSError:
        return None
    if blanks:
        spelt = int(blanks[1].translate(_TO_BITS), 2).to_bytes(len(blanks[1]) // 8)
        content = content[: -len(blanks[1]) - 1] + spelt
    for line in _find(content):
        if line["digest"] == _digest(content, line):
            fields: list[Any] = [part and part.decode() for part in line.groups()[:3]]
            return Seal(*fields)
    return None


def _find(content: bytes) -> list[re.Match[bytes]]:
    if content.startswith(b"MATLAB"):
        return list(_LINE.finditer(content, 0, _MARGIN))
    return list(_LINE.finditer(content, max(0, len(content) - _MARGIN)))


def _digest(content: bytes, line: re.Match[bytes]) -> bytes:
    start, stop = line.span("digest")
    digest = hashlib.sha256(memoryview(content)[:start])
    digest.update(content[stop + 4 * content.startswith(_PNG) :])  # a PNG's checksum follows
    return digest.hexdigest()[:16].encode()


def _in_png(content: bytes, line: bytes) -> bytes:
    chunk = b"tEXtSoftware\0" + line
    packed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return b"".join([memoryview(content)[:-_PNG_END], packed, content[-_PNG_END:]])


def _in_jpeg(content: bytes, line: bytes) -> bytes:
    return content[:-2] + b"\xff\xfe" + struct.pack(">H", len(line) + 2) + line + content[-2:]


def _in_zip(content: bytes, line: bytes) -> bytes:
    return b"".join([memoryview(content)[:-2], struct.pack("<H", len(line)), line])


def _in_mat(content: bytes, line: bytes) -> bytes:
    return (b"MATLAB 5.0 MAT-file, " + line).ljust(_MAT_TEXT) + content[_MAT_TEXT:]


def _in_json(content: bytes, line: bytes) -> bytes:
    return content.rstrip()[:-1].rstrip() + b',\n"written_by":"%s"\n}\n' % line


def _in_markup(content: bytes, line: bytes) -> bytes:
    return content.rstrip() + b"\n<!-- %s -->\n" % line


def _in_csv(content: bytes, line: bytes) -> bytes:
    """In the last cell, which the table must leave free. Without rows, that is in the header."""
    table = content.rstrip()
    return table + b" " * (not table.endswith(b",")) + line + b"\r\n"


_EMBEDDINGS: list[tuple[bytes | tuple[bytes, ...], Callable[[bytes, bytes], bytes]]] = [
    (_PNG, _in_png),
    (b"\xff\xd8", _in_jpeg),
    (b"PK", _in_zip),
    (b"MATLAB", _in_mat),
    (b"{", _in_json),
    (b"<", _in_markup),
    # TIFF, WebP, HDF5 and PSD say where their data ends, and readers stop there.
    ((b"II*", b"MM\0*", b"RIFF", b"\x89HDF", b"8BPS"), operator.add),
]
