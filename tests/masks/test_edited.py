import shutil

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.datasets.label_files import list_labelled
from bownership.datasets.listing import list_folder
from bownership.geometry.regions import find_regions
from bownership.masks.edited import Edits, Original, encode_edited
from tests.helpers import MASK, PHOTO, pixels, with_band

ORIGINAL = Original("../masks/coffee.png", "a label image", "")


def write(path, ids, photo=None, **edits):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(encode_edited(find_regions(ids), Edits(ORIGINAL, **edits), photo))
    return path


@pytest.mark.parametrize("new_id", [lambda n: n, lambda n: 999 * n, lambda n: 10**12 * n - 1])
def test_it_reads_back_with_its_ids_and_names_and_is_not_repaired(tmp_path, new_id):
    ids = new_id(with_band(pixels(MASK), 0).astype(np.int64))
    names, void = {new_id(5): "tasse à café \udcff"}, new_id(0)
    path = write(tmp_path / "a.png", ids, names=names, unlabelled=void, stuff={new_id(2)})
    result = bownership.label(PHOTO, path)
    assert (np.array_equal(result.mask, ids), result.names) == (True, names)
    assert (result.background, result.reading.stuff) == ({void}, (new_id(2),))
    assert str(result.reading) == "Read an edited mask with 6 objects."


def test_it_is_never_turned_with_its_photo(tmp_path):
    exif, ids = Image.Exif(), pixels(MASK)
    exif[0x0112] = 3
    Image.fromarray(pixels(PHOTO)).save(tmp_path / "a.jpg", exif=exif)
    result = bownership.label(tmp_path / "a.jpg", write(tmp_path / "a.png", ids))
    assert np.array_equal(result.mask, ids)


def test_it_is_refused_on_another_photo(tmp_path):
    path = write(tmp_path / "a.png", pixels(MASK), Image.fromarray(pixels(PHOTO)))
    with pytest.raises(bownership.InputError, match="was edited on another picture"):
        bownership.label(pixels(PHOTO)[::-1], path)


def test_it_takes_the_place_of_the_own_mask_unless_label_is_given_masks(folder, tmp_path):
    path = write(folder / "edited-masks/coffee.png", pixels(MASK))
    assert list_labelled(folder, folder / "masks")[2].mask.path == path
    for masks, used in ((None, path), (folder / "masks", folder / "masks/coffee.png")):
        bownership.label_folder(folder, tmp_path / "out", masks=masks, jobs=1)
        assert bownership.load(tmp_path / "out/coffee.json").source.mask == used


def test_edited_masks_are_no_photos(tmp_path):
    shutil.copy(PHOTO, tmp_path)
    write(tmp_path / "edited-masks/coffee.png", pixels(MASK))
    listing = list_folder(tmp_path)
    assert ([sample.name for sample in listing.samples], listing.passed_over) == (["coffee"], [])
