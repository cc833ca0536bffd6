"""Python's `save` and `export` replace any file but one with a person's labels."""

import re

import numpy as np
import pytest

import bownership
from bownership.masks.png import encode_mask
from tests.helpers import MASK, PHOTO, SAMPLES, accepted

WRITERS = {
    "save": bownership.save,
    "csv": lambda result, path, **options: bownership.export(result, "csv", path, **options),
    "model": lambda _, path, **options: bownership.save_model(
        bownership.load_model("paper"), path, **options
    ),
}
ANNOTATION = (SAMPLES / "annotations/coffee.json").read_bytes()
TYPED = "Image;Region A;Region B;Owner\ncoffee;2;3;3\n"


@pytest.fixture(scope="module")
def result():
    return bownership.label(PHOTO, MASK)


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "content",
    [
        b"notes",
        b"{}",
        MASK.read_bytes(),
        b"image,region_a,region_b,owner,status,name_a\nc,2,3,3,predicted,\n",
    ],
    ids=["text", "json", "png", "predicted rows"],
)
def test_other_files_are_replaced(result, writer, content, tmp_path):
    (path := tmp_path / "a").write_bytes(content)
    WRITERS[writer](result, path)
    assert path.read_bytes() != content


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "content",
    [
        ANNOTATION,
        ANNOTATION[:-20],
        TYPED.encode(),
        TYPED.encode("utf-16"),
        b'{"shapes": []}',
        b"<annotations></annotations>",
        encode_mask(np.array([[0, 128, 255]])),
    ],
    ids=["annotation", "cut off", "typed", "utf-16", "labelme", "cvat", "truth map"],
)
def test_a_persons_labels_need_force(result, writer, content, tmp_path):
    (path := tmp_path / "a").write_bytes(content)
    with pytest.raises(bownership.OutputError, match=r"a person's labels.*`force=True`"):
        WRITERS[writer](result, path)
    assert path.read_bytes() == content
    WRITERS[writer](result, path, force=True)
    assert path.read_bytes() != content


@pytest.mark.parametrize("writer", ["save", "csv"])
def test_labels_can_be_written_twice_and_an_edit_is_kept(result, writer, tmp_path):
    for each in (result, accepted(result), accepted(result)):
        WRITERS[writer](each, tmp_path / "labels")
    WRITERS[writer](result, edited := tmp_path / "edited")
    edited.write_bytes(
        re.sub(rb'("owner":|coffee,\d,\d,)\d', rb"\g<1>9", edited.read_bytes(), count=1)
    )
    for path in (tmp_path / "labels", edited):
        with pytest.raises(bownership.OutputError, match="a person's labels"):
            WRITERS[writer](result, path)


def test_save_does_not_replace_the_mask(folder):
    mask = folder / "masks/coffee.png"
    with pytest.raises(bownership.OutputError, match="is an input"):
        bownership.save(bownership.label(None, mask), mask, force=True)
