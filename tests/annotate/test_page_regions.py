"""In a browser: the tools that correct regions."""

import numpy as np
import pytest

import bownership
from tests.annotate.client import desk_folder, plain_folder
from tests.helpers import boxes, pixels
from tests.masks.desk import APPLE, BOOK, COIN, IDS, PLATE

ON = {COIN: (205, 62), BOOK: (70, 80), PLATE: (170, 130), APPLE: (255, 180)}
NEW = 5


@pytest.fixture
def tab(visit, tmp_path):
    return visit(desk_folder(tmp_path))


@pytest.fixture
def mask(tmp_path):
    return lambda: pixels(tmp_path / "edited-masks/desk.png")


def test_regions_merge_by_clicks_by_a_drag_or_across_a_border(tab, mask, tmp_path):
    tab.point(ON[APPLE])
    tab.press("b")
    sent_back = tab.looks().count("corrected")
    for merge in (
        lambda: (tab.use("Merge"), tab.click(ON[BOOK]), tab.click(ON[PLATE])),
        lambda: tab.drag(ON[BOOK], ON[PLATE]),
        lambda: (tab.press("1"), tab.point((110, 130)), tab.press("m")),
    ):
        merge()
        assert len(np.unique(mask()[np.isin(IDS, (BOOK, PLATE))])) == 1
        assert tab.looks().count("corrected") == sent_back > 0
        tab.press("z")
        assert not (tmp_path / "edited-masks/desk.png").exists()
    assert np.array_equal(pixels(tmp_path / "masks/desk.png"), IDS)


def test_a_stroke_cuts_a_region_or_says_why_not(tab, mask):
    tab.use("Cut")
    tab.drag((70, 20), (70, 90))
    assert "cuts nothing off" in tab.text("hint")
    tab.drag((70, 20), (70, 190))
    assert (mask()[80, 50], mask()[80, 100], tab.text("claim")) == (NEW, BOOK, f"region {NEW}")


def test_a_region_is_drawn_by_hand_or_by_corners_and_named(tab, mask, tmp_path):
    tab.use("Draw")
    tab.drag((20, 195), (60, 195), (60, 230), (20, 230))
    for corner in ((80, 195), (120, 195), (5, 5)):
        tab.click(corner)
    tab.press("Backspace", "a")
    assert "Keep the outline" in tab.text("hint")
    tab.click((100, 235))
    tab.press("Enter", "Enter", "r")
    tab.page.keyboard.type("<b>fan</b>\n")
    tab.settle()
    saved = bownership.load(tmp_path / "annotations/desk.json")
    assert (mask()[210, 40], mask()[210, 100], mask()[20, 20]) == (NEW, NEW + 1, 0)
    assert (saved.names, saved.labels) == ({NEW + 1: "<b>fan</b>"}, [])
    tab.until(lambda: "<b>fan</b>" in tab.text("layers"))


def test_the_brush_makes_a_region_adds_to_one_and_takes_away(tab, mask):
    tab.use("Brush")
    tab.drag((20, 210), (60, 210))
    tab.drag((60, 210), (100, 210))
    assert set(mask()[210, 20:100]) == {NEW}
    tab.click(ON[APPLE], "Alt")
    tab.drag(ON[APPLE], (310, 180))
    assert mask()[180, 305] == APPLE
    tab.click((305, 180), "Shift")
    assert mask()[180, 305] == 0


def test_a_border_is_split_where_its_owner_changes(visit, tmp_path):
    tab = visit(plain_folder(tmp_path, boxes((1, 20, 20, 80, 80))))
    tab.use("Split")
    tab.click((20, 70))
    assert "changes back" in tab.text("hint")
    tab.click((80, 70))
    tab.press("f")
    labels = bownership.load(tmp_path / "annotations/a.json").labels
    assert {b.owner: b.length for b in labels} == pytest.approx({0: 80, 1: 160}, abs=3)
    tab.press("z", "z")
    assert len(tab.looks()) == 1


def test_a_mask_of_one_region_says_so_and_can_be_drawn_on(visit, tmp_path):
    tab = visit(plain_folder(tmp_path, boxes(ground=1)))
    assert "only one region" in tab.text("notes")
    tab.press("j", "f", "6")
    tab.drag((20, 20), (60, 20), (40, 70))
    assert (len(tab.looks()) > 0, tab.page.is_visible("#noted")) == (True, False)


def test_sam_selects_an_object_from_a_box_and_clicks(tab, mask, backbone):
    def outline_after(action):
        before = tab.each(".selection", "d")
        action()
        tab.page.wait_for_selector(".selection", timeout=120_000)
        tab.until(lambda: tab.each(".selection", "d") != before)

    tab.use("Select object")
    outline_after(lambda: tab.drag((203, 126), (287, 214)))
    outline_after(lambda: tab.click(ON[APPLE]))
    outline_after(lambda: tab.click((215, 132), "Shift"))
    assert tab.count(".dot.outside") == 1
    tab.press("Enter")
    assert np.mean((mask() == NEW) == (IDS == APPLE)) > 0.99
    assert APPLE not in mask()
