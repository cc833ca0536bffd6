from dataclasses import replace

import numpy as np
import pytest

import bownership
from bownership import Border, Ownership
from tests.helpers import MASK, PHOTO, boxes, decided, layered_scene, pixels


def line(owner, length, probability=0.9, occlusion=0.9, status="predicted", regions=(1, 2)):
    return Border(regions, owner, probability, np.array([[0, 0], [length, 0]]), occlusion, status)


def only_pair(*borders):
    [pair] = Ownership(list(borders), (480, 320)).pairs()
    return pair


@pytest.mark.parametrize(
    ("borders", "front", "probability", "status"),
    [
        ([line(2, 100)], (2,), 0.9, "predicted"),
        ([line(1, 100), line(1, 300, 0.7)], (1,), 0.75, "predicted"),
        ([line(1, 342), line(2, 2, 0.99)], (1,), 0.895, "predicted"),
        ([line(1, 100), line(2, 100, 0.8)], (1, 2), 0.72, "predicted"),
        ([line(1, 100), line(2, 100, 0.52)], (1,), 0.69, "predicted"),
        ([line(1, 100, occlusion=0.2)], (), 0.8, "predicted"),
        ([line(1, 10, occlusion=0.2)], (1,), 0.9, "predicted"),
        ([line(1, 100, 1, status="no-occlusion")], (), 1, "labelled"),
        ([line(1, 100, 1, status="no-occlusion"), line(2, 2)], (), 1, "labelled"),
        ([line(1, 100, 0.6, 0.2, "accepted")], (1,), 1, "labelled"),
        ([line(1, 342, status="accepted"), line(2, 2, status="accepted")], (1,), 1, "labelled"),
        ([line(1, 20, 1, status="corrected"), line(2, 300, 0.55)], (1,), 1, "labelled"),
        ([line(1, 20, 1, status="corrected"), line(2, 300)], (1, 2), 0.9, "predicted"),
        ([line(1, 1, 1, status="corrected")], (1,), 1, "labelled"),
    ],
)
def test_who_is_in_front(borders, front, probability, status):
    pair = only_pair(*borders)
    assert (pair.front, pair.probability, pair.status) == (front, probability, status)
    assert pair.length == sum(border.length for border in borders)


def test_a_speck_orders_nothing_but_a_small_object_does():
    rows = (1, 100, 100, 900, 900), (2, 900, 899, 1700, 1700), (3, 900, 200, 910, 210)
    result = decided(boxes(*rows, size=(2000, 2000)), {(1, 3): 0.9})
    assert [pair.regions for pair in result.pairs()] == [(0, 1), (0, 2), (0, 3), (1, 3)]
    ids, matrix = result.occlusion_matrix()
    assert (ids, matrix.tolist()) == ([1, 2, 3], [[0, 0, 1], [0, 0, 0], [0, 0, 0]])
    assert not result.occlusion_matrix(0.95)[1].any()


def test_real_cars_are_not_mutual_on_two_pixels(data):
    folder = data / "formats/cvat/urban"
    result = bownership.label(next(folder.glob("nick*")), folder / "annotations.xml")
    fronts = {pair.regions: pair.front for pair in result.pairs()}
    assert fronts[11, 35] == (35,)
    assert (23, 32) not in fronts


@pytest.mark.parametrize("seed", range(10))
def test_pairs_keep_to_the_regions_whatever_their_ids_and_after_saving(seed, tmp_path):
    photo, mask = layered_scene(seed)
    result, other = bownership.label(photo, mask), bownership.label(photo, 100 - mask)
    assert {(100 - a, 100 - b) for p in other.pairs() for a, b in p.claims} == {
        claim for pair in result.pairs() for claim in pair.claims
    }
    assert [100 - region for region in other.layers().order] == result.layers().order
    bownership.save(result, tmp_path / "a.json")
    assert bownership.load(tmp_path / "a.json").pairs() == result.pairs()


def test_the_background_is_no_instance_in_a_file_of_any_age(tmp_path):
    result = bownership.label(PHOTO, pixels(MASK) - 1)
    for saved in (result, replace(result, reading=None)):
        bownership.save(saved, tmp_path / "a.json")
        assert bownership.load(tmp_path / "a.json").occlusion_matrix()[0] == [1, 2, 3, 4, 5]


def test_what_is_left_of_a_void_band_is_no_instance():
    mask = boxes((255, 38, 38, 202, 202), (1, 40, 40, 200, 200), size=(480, 320))
    mask[100:124, 28:52] = 255
    result = bownership.label(None, mask)
    assert (result.regions, result.instances) == ([0, 1, 255], [1])


def test_an_object_may_have_the_id_0():
    square = {"segmentation": [[10, 10, 50, 10, 50, 50, 10, 50]], "category_id": 1}
    records = [square | {"id": 0}]
    assert bownership.label(np.zeros((99, 99)), records).occlusion_matrix()[0] == [0]
