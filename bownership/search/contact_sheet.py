"""A contact sheet: rows of captioned thumbnails."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bownership.errors import InputError
from bownership.files.images import PICTURE_ENDINGS, encode_image, read_photo
from bownership.files.outputs import OutputKind
from bownership.limits import check_limit

CONTACT_SHEET = OutputKind("contact sheet", PICTURE_ENDINGS, needs_ending=True)
_SIDE, _CAPTION, _GAP, _COLUMNS = 160, 20, 8, 6
_MOST_PICTURES = 2000


def encode_contact_sheet(ending: str, groups: Sequence[Sequence[tuple[Path, str]]]) -> bytes:
    """Each group of (photo, caption) starts a row. Its first photo stands alone on the left."""
    check_limit(sum(map(len, groups)), _MOST_PICTURES, "pictures on a contact sheet")
    placed, rows = [], 0
    for first, *others in groups:
        placed += [
            (rows, 0, first),
            *((rows + n // _COLUMNS, 1 + n % _COLUMNS, o) for n, o in enumerate(others)),
        ]
        rows += max(1, -(-len(others) // _COLUMNS))
    across, down = _SIDE + _GAP, _SIDE + _CAPTION + _GAP
    columns = 1 + max((column for _, column, _ in placed), default=0)
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
    pen.rectangle((0, 0, across + _GAP // 2, sheet.height), "#dde6ee")
    for row, column, (photo, caption) in placed:
        left, top = _GAP + column * across, _GAP + row * down
        try:
            image = read_photo(photo, _SIDE).image
            image.thumbnail((_SIDE, _SIDE))
            sheet.paste(image, (left + (_SIDE - image.width) // 2, top + _SIDE - image.height))
        except InputError:
            pen.text((left + _SIDE / 2, top + _SIDE / 2), "cannot be read", "#a00000", font, "mm")
        shown = caption if len(caption) <= 24 else f"{caption[:8]}...{caption[-13:]}"
        pen.text((left + _SIDE / 2, top + _SIDE + 4), " ".join(shown.split()), "black", font, "ma")
    return encode_image(sheet, ending)
