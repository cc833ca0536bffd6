"""Pictures and arrays that are not plain ids."""

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageFilter

import bownership
from bownership.geometry.borders import trace_borders
from bownership.masks.fitting import read_image
from tests.helpers import PHOTO as COFFEE
from tests.helpers import peak_memory, pixels
from tests.masks.desk import COLOURS, IDS, PHOTO, STACK, is_desk, put

BORDERS = len(trace_borders(IDS))
PLATE = STACK[2]
SOFT = np.array(Image.fromarray(PLATE).convert("L").filter(ImageFilter.GaussianBlur(4)))
NOISE = np.random.default_rng(0).integers(-1, 2, IDS.shape)


def read(mask, **options):
    return bownership.label(None, mask, **options)


def same_regions(found, truth=IDS):
    regions = read_image(None, found).borders.regions
    grid = regions.on_grid(*truth.shape)
    right = sum(np.bincount(truth[grid == n], minlength=1).max() for n in range(len(regions)))
    return len(regions) == len(np.unique(truth)) and right > 0.98 * truth.size


@pytest.mark.parametrize(
    "matte",
    [
        SOFT,
        SOFT / 256.3,
        SOFT.astype(np.uint16) * 257,
        np.dstack([SOFT] * 3),
        np.dstack([np.full((*SOFT.shape, 3), 255, np.uint8), SOFT]),
        (SOFT + NOISE).clip(0, 255).astype(np.uint8),
        (0.8 * SOFT).astype(np.uint8),
    ],
)
def test_a_soft_matte_is_one_object(matte):
    result = read(matte)
    assert (len(result.borders), result.reading.kind) == (1, "a soft matte")
    assert np.mean((result.mask > 0) == PLATE) > 0.995


def test_a_matte_with_dark_ids_in_it_needs_its_kind():
    both = np.maximum(SOFT, STACK[1] * np.uint8(3))
    with pytest.raises(bownership.InputError, match="`mask_kind=` to matte or ids"):
        read(both)
    assert read(both, mask_kind="matte").reading.objects == 1


def test_ids_that_rise_across_the_image_are_no_matte():
    y, x = np.indices((160, 160)) // 10
    tiles = (16 * y + x).astype(np.uint8)
    assert np.array_equal(read(tiles).mask, tiles)


@pytest.mark.parametrize("scale", [0.7, 2, 3.5])
@pytest.mark.parametrize("how", [Image.Resampling.BILINEAR, Image.Resampling.LANCZOS])
@pytest.mark.parametrize("step", [1, 60, 1000])
def test_resampled_ids_lose_their_blends(scale, how, step):
    size = (round(320 * scale), round(240 * scale))
    resampled = np.array(Image.fromarray(IDS * np.float32(step)).resize(size, how))
    mask = (
        resampled.round().clip(0, 255 if step < 100 else None).astype("u1" if step < 100 else "u2")
    )
    result = read(mask)
    assert set(result.mask.flat) == set(range(0, 5 * step, step))
    assert len(result.borders) <= BORDERS + 4
    assert np.array_equal(read(mask[:150, :150], repair=False).mask, mask[:150, :150])


def test_a_resampled_pole_keeps_its_id():
    mask = IDS * np.uint8(30)
    mask[10:230, 10:12] = 250
    found = read(Image.fromarray(mask).resize((640, 480), Image.Resampling.BILINEAR)).mask
    assert (found[30:450, 21:23] == 250).all()


def test_a_pole_with_an_id_between_its_neighbours_is_no_blend():
    mask = np.ones((200, 200), np.uint8)
    mask[:, 100], mask[:, 101:] = 2, 3
    assert np.array_equal(read(mask).mask, mask)


def test_dither_is_removed_where_the_ids_are_far_enough_apart():
    assert same_regions((60 * IDS.astype(int) + NOISE).clip(0).astype(np.uint8))
    assert same_regions((COLOURS[IDS] + np.dstack([NOISE, NOISE[::-1], -NOISE])).astype(np.uint8))
    with pytest.raises(bownership.InputError, match=r"too close.*`mask_kind=`"):
        read((IDS + NOISE).clip(0).astype(np.uint8))


@pytest.mark.parametrize("ids", [IDS, np.dstack([IDS] * 3), IDS // 4])
def test_small_ids_in_a_jpeg_are_refused(tmp_path, ids):
    with pytest.raises(bownership.InputError, match=r"JPEG.*PNG"):
        read(put(tmp_path / "a.jpg", ids, quality=90))


def test_a_jpeg_keeps_a_small_region_that_is_all_ringing(tmp_path):
    colours = COLOURS[IDS].astype(np.uint8)
    colours[203:215, 27:38] = (250, 20, 240)
    assert read(put(tmp_path / "a.jpg", colours, quality=60)).reading.objects == 6


@pytest.mark.parametrize("quality", [60, 90])
def test_a_jpeg_keeps_small_regions_that_are_near_others_in_colour(tmp_path, quality):
    colours = np.full((1500, 2000, 3), (20, 180, 40), np.uint8)
    colours[500:] = (200, 170, 140)
    colours[103:173, 101:171], colours[903:973, 901:971] = (15, 160, 35), (185, 190, 125)
    image = read_image(None, put(tmp_path / "a.jpg", colours, quality=quality))
    assert sorted(image.borders.regions.areas)[:3] == pytest.approx([4900, 4900, 995_100], rel=0.1)


def test_a_large_jpeg_is_cleaned_in_little_memory(tmp_path):
    path = put(tmp_path / "a.jpg", COLOURS[IDS].astype(np.uint8).repeat(5, 0).repeat(5, 1))
    image, peak = peak_memory(lambda: read_image(None, path))
    assert image.reading.objects == 5
    assert peak < 28 * image.mask.size + (64 << 20)  # and a table of all colours, mostly untouched


@pytest.mark.parametrize("alpha", [PLATE * np.uint8(255), SOFT])
@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_a_cut_outs_alpha_is_its_mask(alpha, mode):
    cut_out = Image.fromarray(np.dstack([pixels(COFFEE)[:240, :320], alpha])).convert(mode)
    assert np.mean((read(cut_out).mask > 0) == PLATE) > 0.995


def test_a_flat_cut_out_needs_its_kind():
    drawing = np.dstack([COLOURS[IDS], 255 * (IDS > 0)]).astype(np.uint8)
    assert [read(drawing, mask_kind=kind).reading.objects for kind in (None, "alpha")] == [4, 1]


@pytest.mark.parametrize("alphas", [[127] * 5, [0, 100, 100, 100, 100], [0, 255, 90, 255, 128]])
def test_half_transparent_colours_are_regions(alphas):
    assert same_regions(np.dstack([COLOURS[IDS], np.array(alphas)[IDS]]).astype(np.uint8))


@pytest.mark.parametrize(
    "colours", [np.dstack([IDS] * 3), np.dstack([0 * IDS, IDS, 0 * IDS]), 257 * COLOURS[IDS]]
)
def test_colours_of_16_bits_are_told_apart(tmp_path, colours):
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(colours.astype(np.uint16)))
    tifffile.imwrite(tmp_path / "a.tif", colours.astype(np.uint16), compression="lzw")
    assert same_regions(tmp_path / "a.png")
    assert same_regions(tmp_path / "a.tif")


@pytest.mark.parametrize("kind", ["i8", "u8", "f8", "f2", "i1", ">i4"])
def test_a_tiff_of_any_type_gives_its_ids(tmp_path, kind):
    tifffile.imwrite(tmp_path / "a.tif", IDS.astype(kind))
    assert np.array_equal(read(tmp_path / "a.tif").mask, IDS)


def test_a_turned_uncompressed_tiff_is_upright(tmp_path):
    put(tmp_path / "a.tif", np.rot90(IDS), tiffinfo={0x0112: 6})
    assert np.array_equal(read(tmp_path / "a.tif").mask, IDS)


def test_each_page_of_a_tiff_is_an_object(tmp_path):
    first, *others = (Image.fromarray(mask).convert("L") for mask in STACK)
    first.save(tmp_path / "a.tif", save_all=True, append_images=others, compression="tiff_lzw")
    assert is_desk(bownership.label(PHOTO, tmp_path / "a.tif").mask)


@pytest.mark.parametrize("kind", [bool, np.uint8, np.float32])
@pytest.mark.parametrize("axes", [(0, 1, 2), (1, 2, 0)])
def test_a_stack_may_have_its_objects_first_or_last(kind, axes):
    assert is_desk(bownership.label(PHOTO, STACK.astype(kind).transpose(axes)).mask)
    many = np.arange(1, 8)[:, None, None] == IDS
    assert np.array_equal(read(many.astype(kind).transpose(axes)).mask, IDS)


@pytest.mark.parametrize(
    "mask",
    [
        IDS[..., None],
        IDS[None],
        IDS[None, None] / 255,
        np.eye(5, dtype=int)[IDS],
        np.eye(5)[IDS][None],
        np.eye(5)[IDS] * 0.83 + 0.03,
        COLOURS[IDS].transpose(2, 0, 1),
        COLOURS[IDS].transpose(2, 0, 1) / 255,
    ],
)
def test_tensors_of_any_usual_shape_give_the_same_regions(mask):
    assert same_regions(mask)


def test_logits_are_refused_with_what_to_do():
    with pytest.raises(bownership.InputError, match="argmax"):
        read(np.eye(5)[IDS].transpose(2, 0, 1) * 9.5 - 4.2)


def test_a_photo_on_a_plain_backdrop_is_no_mask(tmp_path):
    photo = np.full((400, 600, 3), 230, np.uint8)
    photo[120:280, 200:400] = pixels(COFFEE)[::2, ::3][20:180]
    for mask in (photo, Image.fromarray(pixels(COFFEE)).quantize(), put(tmp_path / "a.jpg", photo)):
        with pytest.raises(bownership.InputError, match="looks like a photo"):
            read(mask)
