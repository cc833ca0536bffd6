"""The exports that hold pixels, as other programs read them."""

import io
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image, ImageCms

import bownership
from bownership.exports.photoshop import _packbits
from tests.helpers import MASK, PHOTO, boxes, contents, decided, layered_scene, pixels

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")


def read_ora(path):
    import pyora

    layers = list(pyora.Project.load(str(path)).iter_layers)
    return [(each.name, each.get_image_data(raw=True), each.offsets) for each in layers]


def read_psd(path):
    from psd_tools import PSDImage

    return [(each.name, each.topil(), each.offset) for each in PSDImage.open(path)]


def read_folder(path):
    files = sorted(path.iterdir(), reverse=True)
    return [(file.stem[3:].replace("-", " "), Image.open(file), (0, 0)) for file in files]


FORMATS = {"ora": ("a.ora", read_ora), "psd": ("a.psd", read_psd), "layers": ("a", read_folder)}


def exported(result, to, folder, **choices):
    """Each layer's name, pixels and place, from the back."""
    name, read = FORMATS[to]
    bownership.export(result, to, folder / name, **choices)
    return read(folder / name)


def flattened(layers, size):
    flat = Image.new("RGBA", size)
    for _, layer, place in layers:
        flat.alpha_composite(layer, place)
    return np.asarray(flat)


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize(("step", "fill"), [(1, False), (4, True)])
def test_layers_are_in_order_and_flatten_to_the_photo(tmp_path, to, step, fill):
    result = bownership.label(PHOTO, pixels(MASK)[::step, ::step])
    layers = exported(result, to, tmp_path, fill=fill)
    assert [name for name, _, _ in layers] == list(map(result.name, result.layers().order[::-1]))
    flat = flattened(layers, result.size)
    assert np.array_equal(flat[..., :3], pixels(PHOTO)) and flat[..., 3].min() == 255
    assert len(np.unique(layers[-1][1].getchannel("A"))) > 100


@pytest.mark.parametrize("to", FORMATS)
def test_groups_merge_the_order(tmp_path, to):
    result = bownership.label(PHOTO, MASK)
    (_, _, _), (_, front, place) = exported(result, to, tmp_path, groups=2)
    shown = flattened([("", front, place)], result.size)[..., 3] > 127
    assert np.mean(shown == (bownership.to_array(result, "depth", groups=2) == 1)) > 0.99


@pytest.mark.parametrize("to", FORMATS)
def test_one_region_is_one_layer(tmp_path, to):
    photo = layered_scene(0, (9, 7))[0]
    layers = exported(bownership.label(photo, np.ones((7, 9), int)), to, tmp_path, fill=True)
    assert len(layers) == 1 and np.array_equal(flattened(layers, (9, 7))[..., :3], photo)


def test_the_merged_pictures_are_the_photo_with_its_colour_profile(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(pixels(PHOTO)).save(tmp_path / "p.png", icc_profile=profile)
    result = bownership.label(tmp_path / "p.png", MASK)
    assert exported(result, "layers", tmp_path)[0][1].info["icc_profile"] == profile
    for to in ("ora", "psd"):
        bownership.export(result, to, tmp_path / f"a.{to}")
    with ZipFile(tmp_path / "a.ora") as archive:
        merged = io.BytesIO(archive.read("mergedimage.png"))
    for picture in map(Image.open, (merged, tmp_path / "a.psd")):
        assert picture.info["icc_profile"] == profile
        assert np.array_equal(picture.convert("RGB"), pixels(PHOTO))


def test_names_stay_inside_the_folder(tmp_path):
    mask = boxes((2, 20, 20, 60, 60), ground=1)
    result = decided(mask, {(2, 1): 0.9}, np.uint8(mask * 100))
    result.names = {1: "../../" + "猫" * 300, 2: "a/b\\c:\n"}
    bownership.export(result, "layers", tmp_path / "a")
    assert sorted(contents(tmp_path / "a")) == ["01-a-b-c-2.png", f"02-{'猫' * 49}.png"]


def test_a_second_export_leaves_no_stale_layer_and_keeps_the_users_files(tmp_path, cli):
    bownership.save(bownership.label(PHOTO, MASK), tmp_path / "r.json")
    cli("export", "r.json", "--to", "layers", "-o", "a")
    Image.new("L", (2, 2)).save(tmp_path / "a/mine.png")
    cli("export", "r.json", "--to", "layers", "-o", "a", "--groups", 2, "--fill")
    first, _, mine = sorted((tmp_path / "a").iterdir())
    assert mine.name == "mine.png"
    Image.new("L", (2, 2)).save(first)
    assert "edited" in cli.fails("export", "r.json", "--to", "layers", "-o", "a", "--groups", 2)


@pytest.mark.parametrize("to", ["ora", "psd"])
def test_names_in_any_script(tmp_path, to):
    result = bownership.label(PHOTO, MASK)
    result.names = {5: "<Tasse à café> ☕🍰"}
    assert result.name(5) in [name for name, _, _ in exported(result, to, tmp_path)]


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize("size", [(1, 1), (1, 9), (9, 1)])
def test_a_layer_may_be_one_pixel_wide_or_high(tmp_path, to, size):
    mask = boxes((1, 0, 0, *size))
    result = decided(mask, {(1, 0): 0.9}, np.full((100, 100, 3), 90, np.uint8))
    assert len(exported(result, to, tmp_path)) == 2
    assert _packbits(np.zeros((*size, 4), np.uint8)[..., 3])
