"""Which of several overlapping shapes shows, and which are left out."""

from itertools import permutations

import numpy as np
import pytest

import bownership
from tests.helpers import claims
from tests.masks import desk
from tests.masks.desk import COIN, PHOTO, PLATE, STACK, is_desk, labelled
from tests.masks.encodings import compressed


def box(left, top, right, bottom):
    inside = np.zeros(desk.IDS.shape, bool)
    inside[top:bottom, left:right] = True
    return inside


def records(*masks):
    return [{"segmentation": compressed(mask)} for mask in masks]


def detections(*scored):
    return [
        {"image_id": 7, "category_id": 1, "score": score, "segmentation": compressed(mask)}
        for mask, score in scored
    ]


@pytest.mark.parametrize("order", list(permutations(range(4)))[::5])
def test_where_the_file_knows_nothing_the_photo_decides(order):
    result = bownership.label(PHOTO, STACK[list(order)])
    ids = (0, *(np.argsort(order) + 1).tolist())
    assert is_desk(result.mask, ids)
    assert (ids[COIN], ids[PLATE]) not in claims(result)


def test_without_a_photo_the_smaller_shows_and_the_reading_says_so():
    result = bownership.label(None, STACK)
    assert np.array_equal(result.mask == COIN, STACK[0])
    assert "overlaps, without a photo" in result.reading.repaired


@pytest.mark.parametrize("key", ["visible_mask", "inmodal_seg"])
def test_an_amodal_set_gives_what_is_visible(tmp_path, key):
    document = desk.coco(coded=True)
    for each in document["annotations"]:
        each[key] = compressed(each["id"] == desk.IDS)
    assert np.array_equal(
        bownership.label(None, desk.put(tmp_path / "a.json", document)).mask, desk.IDS
    )


def test_labelmes_drawing_order_decides_without_a_photo(tmp_path):
    assert is_desk(bownership.label(None, desk.put(tmp_path / "a.json", desk.labelme())).mask)


def test_a_nested_object_shows_though_the_photo_has_no_trace_of_it():
    pip = box(150, 120, 165, 135)
    assert np.array_equal(bownership.label(PHOTO, [pip, *STACK]).mask == 1, pip)


def test_low_scores_are_left_out_unless_asked_for(tmp_path):
    listed = detections(*((mask, 0.9) for mask in STACK), (box(60, 60, 90, 90), 0.06))
    result = labelled(tmp_path, listed)
    assert is_desk(result.mask)
    assert result.reading.left_out == {"scores under 0.25": 1}
    assert 5 in labelled(tmp_path, listed, min_score=0.05).mask
    with pytest.raises(bownership.InputError, match=r"only scores under 0.95.*`min_score=`"):
        labelled(tmp_path, listed, min_score=0.95)


def test_a_doubtful_detection_does_not_cut_into_a_sure_one(tmp_path):
    book, doubtful = STACK[1], box(10, 10, 60, 70)
    assert (labelled(tmp_path, detections((book, 0.95), (doubtful, 0.3))).mask[book] == 1).all()


def test_of_two_detections_of_one_object_the_surer_stays(tmp_path):
    listed = detections((np.roll(STACK[3], 5, 1), 0.5), (STACK[3], 0.9))
    assert np.array_equal(labelled(tmp_path, listed).mask == 2, STACK[3])


def test_near_duplicates_are_one_object_unless_nothing_is_repaired():
    listed = records(*STACK, np.roll(STACK[3], 1, 1))
    result = bownership.label(PHOTO, listed)
    assert is_desk(result.mask)
    assert result.reading.left_out == {"duplicates": 1}
    assert {4, 5} <= set(bownership.label(PHOTO, listed, repair=False).mask.flat)


def test_sams_parts_join_their_whole_unless_asked_for():
    listed = records(*STACK, box(45, 50, 100, 150), box(50, 60, 70, 80))
    assert is_desk(bownership.label(PHOTO, listed).mask)
    assert {5, 6} <= set(bownership.label(PHOTO, listed, parts=True).mask.flat)


def test_objects_are_no_parts_of_a_mask_of_everything():
    assert is_desk(
        bownership.label(PHOTO, records(*STACK, box(0, 0, 320, 240))).mask, (5, 1, 2, 3, 4)
    )


def test_sams_specks_go():
    speckled = STACK.copy()
    speckled[1, 10, 10], speckled[1, 100, 60] = True, False
    assert len(bownership.label(PHOTO, records(*speckled)).borders) == len(
        bownership.label(PHOTO, records(*STACK)).borders
    )


def test_sams_truck_stays_whole(data):
    folder = data / "formats/sam"
    result = bownership.label(folder / "truck.jpg", folder / "output1/truck")
    body, window, wheel = result.mask[[600, 380, 750], [600, 400, 500]]
    assert body == window == wheel
    assert len(result.borders) < 100
