"""In a browser: the list of images, and what it says of them."""

import shlex
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

import bownership
from tests.annotate.client import plain_folder
from tests.helpers import MASK, boxes, pixels

OVERFLOWING = "found => found.filter(each => each.scrollHeight > each.clientHeight).length"


def renamed(folder, name):
    for part in ("images/coffee.jpg", "masks/coffee.png"):
        (folder / part).rename((folder / part).with_stem(name))
    return folder


def test_the_least_certain_image_comes_first(visit, fresh):
    tab = visit(fresh)
    listing = tab.page.request.get(f"{tab.server.root}api/folder?token={tab.server.token}").json()
    assert tab.text("name") == max(listing["rows"], key=lambda row: row["doubt"])["name"]


def test_names_are_shown_as_text_and_each_has_a_link(visit, fresh):
    name = "<img src=x onerror=alert(1)> #1 & é%20+"
    tab = visit(renamed(fresh, name), "camera")
    tab.choose(name)
    assert tab.count("img") == 0
    assert visit(tab.server, tab.page.url.partition("#")[2]).text("name") == name
    tab.page.go_back()
    tab.until(lambda: tab.text("name") == "camera")
    assert "no image of this name" in visit(tab.server, "tea").text("warnings")


def test_a_search_fires_no_shortcut_and_long_names_can_be_told_apart(visit, fresh):
    name = "PXL_20260314_101530123.PORTRAIT.ORIGINAL"
    tab = visit(renamed(fresh, name), "camera")
    assert name in tab.stages()
    assert tab.page.eval_on_selector_all("#images a", OVERFLOWING) == 0
    tab.press("j")
    tab.page.focus("#search")
    tab.page.keyboard.type("portrait pxl")
    assert (list(tab.stages()), tab.text("name")) == ([name], "camera")
    tab.press("Enter", "Enter")
    assert (tab.text("name"), list(fresh.glob("annotations/*.json"))) == (name, [])


def test_the_list_keeps_its_scroll_and_focus_during_the_first_scan(visit, site, tmp_path):
    plain_folder(tmp_path, boxes((1, 20, 20, 80, 80)))
    for number in range(60):
        for part in ("images", "masks"):
            shutil.copy(tmp_path / part / "a.png", tmp_path / part / f"{number:02}.png")
    tab = visit(site(tmp_path, scanned=False), "00")
    tab.page.evaluate("scroller.scrollTop = 600")
    tab.page.get_by_role("link", name="30").focus()
    assert "60 to look through" in tab.text("count")
    tab.server.scan()
    tab.until(lambda: tab.text("count") == "0 of 61 done")
    assert tab.page.evaluate("[scroller.scrollTop, document.activeElement.text]") == [600, "30"]


def test_progress_is_true_and_follows_other_tabs_and_changed_masks(visit, fresh):
    (fresh / "masks/camera.png").write_text("damaged")
    tab = visit(fresh, "coffee")
    other = visit(tab.server, "astronaut")
    other.accept()
    tab.until(lambda: tab.stages()["astronaut"] == "done")
    tab.accept()
    assert tab.text("count") == "2 of 3 done, 1 cannot be read"
    assert tab.text("hint") == "The rest are done, but 1 image cannot be read."
    Image.fromarray(np.roll(pixels(MASK), 1, 0)).save(fresh / "masks/coffee.png")
    tab.until(lambda: tab.stages()["coffee"] == "changed")
    tab.choose("astronaut")
    tab.choose("coffee")
    assert "The mask has changed" in tab.text("notes")


def test_a_scene_tag_can_be_cleared(visit, fresh):
    tab = visit(fresh, "coffee")
    for scene in ("outdoor", None):
        tab.use("Outdoor")
        assert bownership.load(fresh / "annotations/coffee.json").scene == scene


def test_what_the_demo_suggests_has_work_to_do(visit, cli):
    *_, verb, folder = shlex.split(cli("demo", "-o", "my demo").out.splitlines()[-1])
    tab = visit(Path(folder).absolute())
    assert (verb, tab.text("count"), set(tab.stages().values())) == (
        "annotate",
        "0 of 3 done",
        {"new"},
    )
    cli("demo", "-o", "my demo")
