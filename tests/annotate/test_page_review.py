"""In a browser: reviewing by pair and by region, and moving round the picture."""

import pytest

import bownership
from tests.annotate.client import desk_folder, plain_folder
from tests.annotate.test_owners import HEAD
from tests.annotate.test_page_regions import ON
from tests.helpers import boxes
from tests.masks.desk import APPLE, COIN, PLATE

INK = "found => found.map(each => getComputedStyle(each).stroke)"
TWO_SPACES = """for (const _ of [1, 2]) {
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key: ' ', bubbles: true}));
}"""


def test_stepping_by_pair_visits_the_folders_doubtful_pairs_and_no_others(visit, fresh):
    tab = visit(fresh)
    rows = tab.page.request.get(f"{tab.server.root}api/folder?token={tab.server.token}").json()[
        "rows"
    ]
    below = round(100 * max(min(row["pairs"]) for row in rows)) + 1
    doubtful = sum(pair < below / 100 for row in rows for pair in row["pairs"])
    tab.page.fill("#below", str(below))
    assert tab.text("doubtful") == f"{doubtful} pairs in 3 images"
    tab.press("Enter", "g", "j")
    seen = []
    while tab.selected():
        seen.append((tab.text("name"), tab.selected()[0]))
        assert len(seen) <= doubtful + 3  # a confirmed pair can make another less sure
        tab.press("c", "j")
    assert (len(set(seen)), len(dict(seen))) == (len(seen), 3)
    assert tab.text("hint") == f"No unchecked pair is below {below}%."
    assert tab.text("doubtful") == "0 pairs in 0 images"


def test_space_confirms_and_steps_but_not_twice_at_once(visit, fresh):
    tab = visit(fresh, "coffee")
    tab.press("j")
    [first] = tab.selected()
    tab.look()
    tab.page.evaluate(TWO_SPACES)
    tab.settle()
    assert (
        [n for n, look in enumerate(tab.looks()) if look == "accepted"] == [first] != tab.selected()
    )


def test_hovering_tints_and_names_both_regions_and_a_pair_flips_at_once(visit, tmp_path):
    tab = visit(plain_folder(tmp_path, boxes((1, 10, 10, 40, 40), (1, 60, 60, 90, 90))))
    tab.point((10, 25))
    assert tab.text("claim").startswith("region 1 is in front of region 0")
    assert tab.each("#highlight .tint", "class") == ["tint front", "tint back"]
    assert tab.page.locator(".tint.front").bounding_box()["x"] == pytest.approx(
        tab.on_screen((10, 0))[0]
    )
    tab.click((10, 25), "Shift")
    assert [b.owner for b in bownership.load(tmp_path / "annotations/a.json").labels] == [0, 0]


def test_the_layer_order_follows_a_region_to_the_front_and_the_back(visit, tmp_path):
    def place(name):
        return [
            line for line in tab.text("layers").splitlines() if line.startswith("region")
        ].index(name)

    tab = visit(desk_folder(tmp_path))
    tab.point(ON[PLATE])
    tab.press("t", "l")
    tab.until(lambda: tab.text("layers") and place(f"region {PLATE}") == 0)
    assert tab.page.is_visible("#shades")
    tab.use(f"region {APPLE}", "To back")
    tab.until(lambda: place(f"region {APPLE}") == 4)


def test_each_kind_of_border_looks_different_and_given_labels_show(visit, tmp_path):
    (desk_folder(tmp_path) / "owners.csv").write_text(f"{HEAD}desk,{PLATE},{APPLE},{PLATE}\n")
    tab = visit(tmp_path)
    tab.point(tab.on_border(tab.looks().index("given")))
    assert (
        tab.text("claim") == "region 3 is in front of region 4 (labelled in truth/ or owners.csv)"
    )
    tab.press("j", "f", "j", "c", "j", "x")
    tab.accept()
    inks = dict(zip(tab.looks(), tab.page.eval_on_selector_all("#borders .line", INK), strict=True))
    assert set(inks) == {"given", "corrected", "accepted", "flat", "unseen"}
    assert len(set(inks.values())) == 5


def test_stepping_goes_on_after_a_mark_returns_to_it_and_works_when_accepted(visit, tmp_path):
    def tour(*keys):
        return [(tab.press(*keys), *tab.selected())[1] for _ in tab.looks()]

    tab = visit(desk_folder(tmp_path))
    first = tour("j")
    assert sorted(first) == list(range(len(first)))
    assert tour("j", "c") == first
    tab.accept()
    tab.page.reload()
    tab.settle()
    assert sorted(tour("k")) == sorted(first)


def test_the_selected_border_stays_in_view_and_keys_pan(visit, fresh):
    tab = visit(fresh, "astronaut")
    for _ in range(8):
        tab.press("0", "j", *"+++++")
        point = tab.on_border(*tab.selected())
        assert tab.is_in_view(point)
    x, y = tab.on_screen(point)
    tab.press("Shift+ArrowRight", "ArrowDown")
    assert tab.on_screen(point) == pytest.approx([x - 120, y - 120], abs=0.1)


def test_a_short_border_gets_a_ring_and_a_nudge_leaves_it_selected(visit, tmp_path):
    tab = visit(
        plain_folder(
            tmp_path, boxes((1, 100, 0, 900, 900), (2, 500, 400, 505, 405), size=(900, 900))
        )
    )
    x, y = tab.on_screen((100, 450))
    tab.page.mouse.move(x, y)
    tab.press("j", "j", "0")
    short = tab.selected()
    tab.page.mouse.move(x + 1, y)
    assert (tab.selected(), tab.count("#highlight .ring")) == (short, 1)
    tab.page.mouse.move(x, y + 40)
    assert (tab.selected() != short, tab.count("#highlight .ring")) == (True, 0)


@pytest.mark.parametrize("width", [500, 620, 900, 1010])
def test_every_control_and_the_legend_fit_a_narrow_window(visit, tmp_path, width):
    tab = visit(desk_folder(tmp_path), size=(width, 700))
    box = tab.button("Accept image").bounding_box()
    assert (box["x"] + box["width"] <= width, box["y"] < 100) == (True, True)
    fits = """found => found.filter(each => !each.closest('[hidden]')).map(each => {
        each.scrollIntoView({block: 'center'});
        const {left, right, top, bottom} = each.getBoundingClientRect();
        const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        return [each.textContent, left >= 0 && right <= innerWidth && each.contains(hit)];
    })"""
    for tool in "17":
        tab.press(tool)
        shown = tab.page.eval_on_selector_all("button, input, select, #legend li, #images a", fits)
        assert (len(shown) > 50, [name for name, is_shown in shown if not is_shown]) == (True, [])
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_buttons_alone_are_enough_to_mark_a_border(visit, tmp_path):
    tab = visit(desk_folder(tmp_path))
    tab.use("Choose")
    tab.click((205, 51))
    tab.point((110, 130))  # another border, on the way to the button
    tab.use("No occlusion")
    [label] = bownership.load(tmp_path / "annotations/desk.json").labels
    assert (label.status, set(label.regions)) == ("no-occlusion", {0, COIN})
