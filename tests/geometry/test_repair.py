import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import bownership
from bownership.core.labelling import nearest_sides
from bownership.core.truth_map import labelling_from_map
from bownership.geometry.borders import trace_borders
from bownership.masks.fitting import read_image
from bownership.metrics.accuracy import count_right
from tests.helpers import MASK, pixels, with_band

COLOURS = np.array(
    [
        [0, 0, 0],
        [200, 30, 40],
        [30, 160, 60],
        [40, 60, 220],
        [240, 220, 40],
        [150, 150, 150],
        [20, 220, 230],
    ],
    np.uint8,
)


def repaired(mask):
    return bownership.label(None, mask).mask


@pytest.mark.parametrize("void", [0, 255])
def test_a_void_band_is_closed(void):
    mask = pixels(MASK)
    found = repaired(with_band(mask, void))
    assert np.mean(found != mask) < 0.001
    assert void not in found


def test_a_band_between_an_object_and_wide_background_goes_to_both():
    mask = pixels(MASK) - 1
    assert np.mean(repaired(with_band(mask, 255)) != mask) < 0.001


def test_transparency_is_a_gap_and_opaque_black_is_not():
    mask = np.full((100, 100, 4), 255, np.uint8)
    mask[:, 50:, 0] = 9
    mask[:, 49:51, 3] = 0
    mask[20:22, :, :3], mask[20:22, :, 3] = 0, 255
    found = repaired(mask)
    assert set(found.flat) == {0, 0xFFFFFF, 0xFFFF09}
    assert (found[20:22] == 0).all()


def test_a_wide_unlabelled_area_keeps_its_corners():
    y, x = np.indices((200, 200))
    mask = np.where(y < 100 - np.abs(x - 100), 0, 1 + (x > 100))
    assert (repaired(mask) == mask).all()


def test_a_binary_mask_loses_nothing():
    mask = np.zeros((100, 100), np.uint8)
    mask[10:90, 10:49] = mask[10:90, 51:90] = mask[:, 95] = 255
    assert (repaired(mask) == mask).all()


@pytest.mark.parametrize("pole", [7, 255])
def test_a_thin_pole_survives(pole):
    mask = pixels(MASK)
    mask[50:350, 300] = pole
    assert (repaired(mask) == mask).all()


def test_a_pole_with_id_255_survives_where_it_is_most_of_the_borders():
    mask = np.ones((400, 60), np.uint8)
    mask[200:], mask[10:390, 30:33] = 2, 255
    assert (repaired(mask) == mask).all()


def resaved(image, kind, **options):
    packed = io.BytesIO()
    image.save(packed, kind, **options)
    return Image.open(packed)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: resaved(image, "JPEG", quality=75),
        lambda image: resaved(image, "JPEG", quality=95),
        lambda image: np.array(resaved(image, "JPEG", quality=85)),
        lambda image: image.resize((2400, 1600), Image.Resampling.NEAREST).reduce(5),
        lambda image: image.filter(ImageFilter.GaussianBlur(0.8)),
        lambda image: image.resize((900, 600), Image.Resampling.LANCZOS),
    ],
)
def test_a_blurred_or_compressed_colour_mask_gives_the_regions_that_show(spoil):
    mask = pixels(MASK)
    borders = trace_borders(repaired(spoil(Image.fromarray(COLOURS[mask]))))
    assert len(borders.regions) == 6
    assert len(borders) <= len(trace_borders(mask)) + 6
    found = borders.regions.on_grid(*mask.shape)
    assert sum(np.bincount(mask[found == region]).max() for region in range(6)) > 0.99 * mask.size


def test_an_anti_aliased_pole_survives_without_slivers():
    large = Image.new("RGB", (800, 800), (30, 160, 60))
    ImageDraw.Draw(large).line([(200, 0), (500, 800)], (200, 30, 40), 10)
    assert len(np.unique(repaired(large.reduce(4)))) == 2


def test_a_soft_black_and_white_mask_is_binary():
    soft = Image.fromarray(pixels(MASK) == 5).convert("L").filter(ImageFilter.GaussianBlur(1))
    for mask in (soft, resaved(soft, "JPEG")):
        assert len(np.unique(repaired(mask))) == 2


def test_a_clean_colour_mask_keeps_close_colours_and_single_pixels():
    mask = np.full((100, 100, 3), 100, np.uint8)
    mask[50:, :, 2] = 101
    for number in range(8):
        mask[10:90, 10 + 10 * number] = (30 * number, 200, 7)
    mask[3, 3] = 9
    assert len(np.unique(repaired(mask))) == 11


def test_a_void_band_costs_at_most_three_points(data):
    source, counts = data / "berkeley" / "test", 0
    for path in (source / "masks").iterdir():
        mask = pixels(path)
        result = bownership.label(source / "images" / f"{path.stem}.jpg", with_band(mask, 0))
        in_front = np.array([[b.owner == region for region in b.regions] for b in result.borders])
        for truth in (source / "truth").glob(f"{path.stem}-*.png"):
            labelling = labelling_from_map(pixels(truth), mask)
            sides = nearest_sides(trace_borders(result.mask), labelling)
            counts += count_right(labelling, in_front.ravel()[sides] & (sides >= 0))
    assert counts[0] / counts[1] >= bownership.evaluate(source)["pixel_accuracy"] - 0.03


def test_a_thin_region_with_id_0_survives():
    mask = np.ones((320, 480), np.uint8)
    mask[:, 240:], mask[190:] = 4, 2
    mask[50:280, 238:242] = 0
    assert (repaired(mask) == mask).all()


def test_gaps_along_only_some_borders_are_closed():
    mask = pixels(MASK)
    mask[:, 280:] = with_band(mask, 0)[:, 280:]
    assert 0 not in repaired(mask)


@pytest.mark.parametrize("width", [1, 3])
def test_an_unlabelled_margin_is_no_border(width):
    mask = pixels(MASK)
    framed = np.pad(mask[width:-width, width:-width], width)
    assert np.mean(repaired(framed) != mask) < 0.001
    assert np.array_equal(bownership.label(None, framed, repair=False).mask, framed)


@pytest.mark.parametrize(("between", "touch"), [((220, 220, 210), False), ((200, 30, 40), True)])
def test_a_gap_stays_where_the_photo_shows_the_background_in_it(between, touch):
    mask = np.zeros((750, 1000), np.uint8)
    mask[225:525, 225:475], mask[275:575, 487:750] = 1, 2
    photo = np.array([(220, 220, 210), *COLOURS[1:3]], np.uint8)[mask]
    photo[225:525, 475:487] = between
    pairs = [set(border.regions) for border in bownership.label(photo, mask).borders]
    assert ({1, 2} in pairs) == touch


@pytest.mark.parametrize("seed", range(4))
def test_a_small_busy_colour_mask_is_left_alone(seed):
    rng = np.random.default_rng(seed)
    ids = rng.integers(6, size=(4, 4)).repeat(32, 0).repeat(32, 1)
    for region in range(6, 76):
        top, left = rng.integers(120, size=2)
        ids[top : top + rng.integers(1, 3), left : left + rng.integers(1, 9)] = region
    colours = rng.integers(1, 255, (76, 3), np.uint8)[ids]
    assert len(np.unique(repaired(colours))) == len(np.unique(ids))


def test_every_berkeley_mask_keeps_every_region(data):
    colours = np.random.default_rng(0).integers(1, 255, (256, 3), np.uint8)
    colours[0] = 0
    for path in sorted(data.glob("berkeley/*/masks/*.png")):
        full = pixels(path)
        for mask in (full, np.array(Image.fromarray(full).resize((128, 128), Image.NEAREST))):
            found, ids = np.unique(mask, return_inverse=True)
            for form in (
                ids.astype(np.uint8),
                ids.astype(np.uint8) + 1,
                colours[ids],
                colours[ids + 1],
            ):
                assert len(read_image(None, form).borders.regions) == len(found), path.name
