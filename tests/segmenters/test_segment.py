import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage.measure import label as connected_pieces

import bownership
from bownership.segmenters.redundancy import redundancy
from bownership.segmenters.scaling import to_size
from tests.helpers import PHOTO, layered_scene, pixels


def covering(found, truth):
    def best_overlap(inside):
        return max(
            np.sum(inside & (found == n)) / np.sum(inside | (found == n))
            for n in np.unique(found[inside])
        )

    return sum(
        np.mean(truth == region) * best_overlap(truth == region) for region in np.unique(truth)
    )


@pytest.mark.parametrize("method", ["learned", "redundancy"])
@pytest.mark.parametrize("seed", range(3))
def test_plain_shapes_are_found(method, seed):
    photo, mask = layered_scene(seed, (480, 360))
    assert covering(bownership.segment(photo, method), mask) > 0.9


@pytest.mark.parametrize("method", ["learned", "redundancy"])
@pytest.mark.parametrize("count", [1, 5, 60])
def test_regions_asks_for_that_many_connected_regions(method, count):
    mask = bownership.segment(pixels(PHOTO)[:320, :480], method, regions=count)
    assert np.unique(mask).tolist() == list(range(1, count + 1))
    assert connected_pieces(mask, connectivity=1).max() == count


@pytest.mark.parametrize("method", ["learned", "redundancy"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 2), (1, 900), (300, 400)])
def test_a_flat_image_of_any_size_is_one_region(method, shape):
    mask = bownership.segment(np.full(shape, 90, np.uint8), method)
    assert (mask.shape, mask.min(), mask.max()) == (shape, 1, 1)


def test_a_large_photo_gives_the_regions_of_a_small_one():
    photo, mask = layered_scene(1, (300, 200))
    large = bownership.segment(Image.fromarray(photo).resize((3000, 2000)))
    assert covering(large[5::10, 5::10], mask) > 0.9


def test_enlarging_straightens_a_diagonal():
    found = to_size(np.tri(20, dtype=int), Image.new("RGB", (200, 200)))
    y, x = np.indices(found.shape)[:, 20:-20, 20:-20]
    wrong = (found[20:-20, 20:-20] == 1) != (x < y + 5)
    assert np.abs(x - y - 5)[wrong].max() <= 3  # the steps that it starts from stray by 10


@pytest.mark.parametrize("seed", range(3))
def test_outlines_follow_the_full_size_picture(seed):
    photo, mask = layered_scene(seed, (2400, 1600), shapes=2)
    rough = np.roll(mask[2::5, 2::5], 1, axis=1)
    found = to_size(rough, Image.fromarray(photo))
    assert 1 - covering(found, mask) < 0.05 * (1 - covering(rough.repeat(5, 0).repeat(5, 1), mask))


@pytest.mark.parametrize("scale", [0.3, 1, 3])
@pytest.mark.parametrize("name", ["astronaut", "camera", "coffee"])
def test_there_are_no_specks_and_no_slivers_along_the_frame(name, scale):
    photo = ImageOps.expand(Image.fromarray(pixels(PHOTO.with_stem(name))), 3, "white")
    pieces = connected_pieces(bownership.segment(ImageOps.scale(photo, scale)), connectivity=2)
    unit = np.sqrt(pieces.size / (480 * 320))
    area = np.bincount(pieces.ravel())[1:]
    frame = np.concatenate([pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]])
    assert area.min() > 80 * unit**2
    assert (area > 4 * unit * np.bincount(frame, minlength=len(area) + 1)[1:]).all()


def test_redundancy_follows_its_formula():
    counts = np.zeros((2, 256))
    counts[0, 10] = counts[1, 200] = 4
    assert redundancy(counts) == pytest.approx(0)
    counts[:, 100] = 4  # half of all pixels now leave V a toss-up
    assert redundancy(counts) == pytest.approx(0.5)


def test_the_command_plots_redundancy(cli, tmp_path):
    done = cli("segment", PHOTO, "-o", "a.png", "--method", "redundancy", "--plot", "a.svg")
    count = pixels(tmp_path / "a.png").max()
    assert done.out.startswith(f"{count} regions")
    assert f"chosen: {count} segments" in (tmp_path / "a.svg").read_text()


def test_deep_finds_the_saucer(backbone):
    assert (
        covering(bownership.segment(PHOTO, "deep"), pixels(PHOTO.parents[1] / "masks/coffee.png"))
        > 0.5
    )


@pytest.mark.parametrize("shape", [(1, 1), (40, 3000), (300, 400)])
def test_deep_takes_a_flat_image_of_any_shape(backbone, shape):
    assert bownership.segment(np.full(shape, 90, np.uint8), "deep").max() == 1


def test_deep_makes_as_many_regions_as_are_asked_for(backbone):
    assert bownership.segment(PHOTO, "deep", regions=7).max() == 7
