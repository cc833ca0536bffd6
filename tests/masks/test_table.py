import pytest

import bownership
from bownership.masks.format import Entry, MaskFormat
from bownership.masks.table import MASK_FORMATS
from tests.helpers import drawn


def test_a_new_format_needs_only_a_row(monkeypatch, tmp_path):
    def read_digits(file):
        return Entry(lambda: drawn(file.path.read_text()))

    digits = MaskFormat("digits", (".digits",), read_digits)
    monkeypatch.setattr("bownership.masks.table.MASK_FORMATS", (*MASK_FORMATS, digits))
    (tmp_path / "a.digits").write_text("12 12")
    assert bownership.label(None, tmp_path / "a.digits").borders[0].regions == (1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}', "not a mask from LabelMe, Cityscapes, Label Studio, COCO or SAM"),
        ('{"borders": []}', "is an ownership file"),
    ],
)
def test_json_that_is_no_mask_is_named(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(bownership.InputError, match=message):
        bownership.label(None, tmp_path / "a.json")
