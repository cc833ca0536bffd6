import numpy as np
import pytest

from bownership.geometry import painting
from bownership.geometry.cover import Cutout
from tests.helpers import boxes, layered_scene

SIZE = (480, 320)


def scene(*rows):
    return boxes(*rows, size=SIZE).astype(np.uint8)


def area(left, top, right, bottom):
    return Cutout(np.ones((bottom - top, right - left), bool), left, top)


@pytest.mark.parametrize("short", [-30, 0, 6])
def test_a_stroke_cuts_the_region_that_it_crosses_even_if_it_stops_short(short):
    mask = scene((1, 100, 100, 300, 200), (1, 400, 20, 440, 60))
    stroke = np.array([[250.0, 100 + short], [250, 199 - short]])
    region, side = painting.cut_off(mask, stroke, reach=10)
    assert (region, side[100:200, 252:300].all()) == (1, True)
    assert side.sum() == pytest.approx(5000, abs=100)


def test_a_stroke_that_ends_inside_cuts_nothing():
    mask = scene((1, 100, 100, 300, 200))
    assert painting.cut_off(mask, np.array([[250.0, 90], [250, 150]]), reach=10) is None


def test_a_click_takes_one_piece_but_never_the_whole():
    mask = scene((1, 100, 100, 300, 200), (1, 400, 20, 440, 60), (2, 10, 10, 30, 30))
    assert painting.cut_off(mask, np.array([[410.0, 30]]), 10)[1].sum() == 1600
    assert painting.cut_off(mask, np.array([[20.0, 20]]), 10) is None


def test_drawing_an_object_again_leaves_no_sliver_of_it():
    mask = scene((1, 100, 100, 300, 200))
    tidy, plain = (painting.painted(mask, area(102, 101, 298, 200), 2, t) for t in (True, False))
    assert (np.array_equal(tidy, 2 * mask), (plain == 1).any()) == (True, True)


def test_a_pole_that_passes_behind_stays():
    mask = scene((1, 200, 0, 203, 320))
    after = painting.painted(mask, area(100, 100, 300, 200), 2, tidy=True)
    assert (after == 1).sum() == 3 * 220


def test_erasing_gives_pixels_to_the_nearest_region():
    mask = scene((1, 0, 0, 200, 320), (2, 200, 0, 280, 320), (3, 280, 0, 480, 320))
    after = painting.erased(mask, area(190, 100, 290, 200), 2)
    assert after[150, [195, 210, 270, 285]].tolist() == [1, 1, 3, 3]
    assert (after[:100] == mask[:100]).all()


@pytest.mark.parametrize("region", [300, 70_000, 2**40])
def test_a_new_id_need_not_fit_the_masks_type(region):
    assert painting.painted(scene(), area(1, 1, 5, 5), region).max() == region


@pytest.mark.parametrize("seed", range(25))
def test_any_stroke_changes_only_what_it_may(seed):
    rng, mask = np.random.default_rng(seed), layered_scene(seed)[1]
    before, points = mask.copy(), rng.uniform(-150, 400, (rng.integers(1, 6), 2))
    for drawn in (painting.lasso(points, mask.shape), painting.brush(points, 7.5, mask.shape)):
        after = painting.painted(mask, drawn, 99, tidy=True)
        assert ((after == mask) | (after == 99)).all()
        assert (after == 99).sum() >= drawn.inside.sum()
        assert (painting.erased(mask, drawn, 1)[mask != 1] == mask[mask != 1]).all()
    if found := painting.cut_off(mask, points, 5):
        region, side = found
        assert (mask[side] == region).all()
        assert 0 < side.sum() < (mask == region).sum()
    assert (mask == before).all()
