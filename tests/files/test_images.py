import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageOps

import bownership
from bownership.files.images import read_photo
from bownership.files.orientation import upright
from tests.helpers import PHOTO, pixels

SMALL = pixels(PHOTO)[::4, ::4]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_arrays_turn_as_pillows_pictures_do(orientation):
    image = Image.fromarray(SMALL)
    image.getexif()[0x0112] = orientation
    assert np.array_equal(upright(SMALL, orientation), ImageOps.exif_transpose(image))


@pytest.mark.parametrize("kind", ["u1", "u2", "i8", "f2", "f8"])
@pytest.mark.parametrize("orientation", [1, 6])
def test_a_tiff_of_any_type_is_read_upright(tmp_path, kind, orientation):
    grey = SMALL[..., 0]
    tags = [(0x0112, "H", 1, orientation)]
    tifffile.imwrite(tmp_path / "a.tif", grey.astype(kind), extratags=tags)
    found = np.array(read_photo(tmp_path / "a.tif").image)[..., 0]
    assert np.array_equal(found, upright(grey, orientation))


@pytest.mark.parametrize("name", ["a.HEIC", "a.jpg"])
def test_heic_photos_are_read_whatever_their_ending(tmp_path, name):
    pillow_heif.from_pillow(Image.fromarray(SMALL)).save(tmp_path / name, quality=95)
    assert np.abs(np.array(read_photo(tmp_path / name).image, int) - SMALL).mean() < 5


@pytest.mark.parametrize(
    "change",
    [
        lambda photo: photo.transpose(2, 0, 1),
        lambda photo: photo.transpose(2, 0, 1)[None] / 255,
        lambda photo: photo.astype(np.float32),
    ],
)
def test_channels_may_come_first(change):
    assert np.array_equal(read_photo(change(SMALL)).image, SMALL)


def test_a_tensor_that_tracks_gradients_is_read(backbone):
    import torch

    tensor = torch.tensor(SMALL.transpose(2, 0, 1) / 255, requires_grad=True)
    assert np.array_equal(read_photo(tensor).image, SMALL)


@pytest.mark.parametrize(
    "change",
    [
        lambda shares: (shares - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225],
        lambda shares: (0.5 + shares / 2 - 0.45) / 0.225,
        lambda shares: 2 * shares - 1,
        lambda shares: 255 * shares - [124, 117, 104],
    ],
)
def test_a_normalised_photo_is_refused(change):
    with pytest.raises(bownership.InputError, match="as if normalised"):
        read_photo(change(SMALL / 255))


def test_a_little_overshoot_is_clipped():
    found = np.array(read_photo(SMALL / 255 * 1.1 - 0.05).image, int)
    assert np.abs(found - SMALL).max() < 15


@pytest.mark.parametrize(("name", "words"), [("a.exr", "OpenEXR.*TIFF"), ("a.CR2", "raw.*JPEG")])
def test_a_format_that_is_not_read_is_named_with_what_to_do(tmp_path, name, words):
    (tmp_path / name).write_bytes(b"anything")
    with pytest.raises(bownership.InputError, match=words):
        read_photo(tmp_path / name)
