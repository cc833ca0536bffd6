import shutil

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.files.images import read_photo
from bownership.masks.fitting import read_image
from bownership.pipeline.degrading import degrade
from tests.helpers import MASK, PHOTO, claims, owners, pixels


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGBA", "CMYK", "I;16", "F"])
def test_photos_in_any_mode_read_as_they_look(tmp_path, mode):
    photo = Image.fromarray(pixels(PHOTO))
    seen = (
        photo.convert("L")
        if mode in ("L", "LA", "I;16", "F")
        else photo.quantize()
        if mode == "P"
        else photo
    )
    deep = {"I;16": np.array(seen, np.uint16) * 257, "F": np.array(seen, np.float32) / 255}
    (Image.fromarray(deep[mode]) if mode in deep else seen.convert(mode)).save(tmp_path / "a.tif")
    assert np.array_equal(read_photo(tmp_path / "a.tif").image, seen.convert("RGB"))


@pytest.mark.parametrize("mask_is_upright", [True, False])
@pytest.mark.parametrize(
    ("orientation", "turn"), [(2, 0), (3, 3), (4, 1), (5, 5), (6, 2), (7, 6), (8, 4)]
)
def test_an_exif_rotation_is_undone_for_either_kind_of_mask(
    tmp_path, orientation, turn, mask_is_upright
):
    photo, mask = (Image.fromarray(pixels(path)).transpose(turn) for path in (PHOTO, MASK))
    exif = Image.Exif()
    exif[0x0112] = orientation
    photo.save(tmp_path / "a.png", exif=exif, compress_level=0)
    image = read_image(tmp_path / "a.png", MASK if mask_is_upright else mask)
    assert np.array_equal(image.photo, pixels(PHOTO))
    assert np.array_equal(image.mask, pixels(MASK))


def test_a_mask_at_another_resolution_gives_points_in_the_photo():
    full, half = (bownership.label(PHOTO, pixels(MASK)[::step, ::step]) for step in (1, 2))
    assert half.size == (600, 400)
    assert max(b.points[:, 0].max() for b in half.borders) == pytest.approx(480, abs=2)
    assert len(claims(half) & claims(full)) >= 6


@pytest.mark.parametrize("shape", [(400, 599), (399, 599 - 3), (600, 400), (100, 100)])
def test_a_mask_of_another_shape_is_refused(shape):
    with pytest.raises(bownership.InputError, match=f"{shape[1]} x {shape[0]}.*600 x 400"):
        bownership.label(PHOTO, np.ones(shape, int))


@pytest.mark.parametrize("name", ["coffee", "camera", "astronaut"])
@pytest.mark.parametrize("read", [str, pixels])
def test_swapped_photo_and_mask_are_noticed(name, read):
    photo, mask = PHOTO.with_stem(name), MASK.with_stem(name)
    with pytest.raises(bownership.InputError, match="swapped"):
        bownership.label(read(mask), read(photo))


def test_float_photos_equal_their_bytes():
    assert owners(bownership.label(pixels(PHOTO) / 255, MASK)) == owners(
        bownership.label(PHOTO, MASK)
    )


@pytest.mark.parametrize(
    "mask", [np.zeros(5), np.zeros((0, 4)), np.full((9, 9), 0.5), [], [{"a": 1}], [[1], [1, 2]]]
)
def test_values_that_are_no_mask_get_our_error(mask):
    with pytest.raises(bownership.InputError):
        bownership.label(None, mask)


def test_avif_photos_are_read(tmp_path):
    Image.fromarray(pixels(PHOTO)).save(tmp_path / "a.avif", speed=10)
    assert np.abs(np.array(read_photo(tmp_path / "a.avif").image, int) - pixels(PHOTO)).mean() < 5


@pytest.mark.parametrize(
    ("change", "is_same"),
    [
        (lambda photo: photo.resize((1200, 800)), True),
        (lambda photo: degrade("jpeg", 10, photo)[0], True),
        (lambda photo: degrade("noise", 20, photo)[0], True),
        (lambda photo: photo.convert("L").point(lambda value: 0.7 * value), True),
        (lambda photo: photo.transpose(Image.Transpose.FLIP_LEFT_RIGHT), False),
        (lambda photo: photo.crop((30, 20, 600, 400)).resize(photo.size), False),
        (lambda photo: read_photo(PHOTO.with_stem("camera")).image.resize(photo.size), False),
    ],
)
def test_a_made_mask_is_not_used_for_a_photo_that_was_replaced(cli, tmp_path, change, is_same):
    photo = shutil.copy(PHOTO, tmp_path)
    cli("segment", ".", "-o", "masks")
    change(read_photo(PHOTO).image).save(photo)
    shown = cli("label", ".", "-o", "out", code=int(not is_same)).err
    assert ("coffee.png: was made by segmenting another picture" in shown) != is_same
    cli("segment", ".", "-o", "masks")
    cli("label", ".", "-o", "out")
