"""Puts users' text and pictures into XML and HTML."""

import base64
import html
import io
import re

from PIL import Image

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    """Without the characters that XML cannot hold even when escaped."""
    return _NOT_XML.sub(" ", text)


def escape(text: object) -> str:
    return html.escape(xml_text(str(text)))


def jpeg_bytes(image: Image.Image, longest_side: int) -> bytes:
    scale = min(1, longest_side / max(image.size))
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    packed = io.BytesIO()
    image.resize(size, reducing_gap=2).save(packed, "JPEG", quality=85)
    return packed.getvalue()


def data_address(image: Image.Image, longest_side: int) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg_bytes(image, longest_side)).decode()
