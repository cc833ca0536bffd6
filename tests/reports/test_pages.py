import re
import shutil

import pytest

import bownership
from bownership.quality.source_map import write_source_map
from tests.annotate.client import plain_folder
from tests.helpers import SAMPLES, boxes
from tests.quality.test_source_map import add_source

LONG_NAME = "runs/2027-01-08/WIDE_MODEL_WITH_MANY_MORE_WORDS/checkpoint-after-the-second-round.npz"
CUT_OFF = """texts => texts.filter(text => {
    const own = text.getBoundingClientRect(), all = text.ownerSVGElement.getBoundingClientRect();
    return own.left < all.left || own.right > all.right || own.bottom > all.bottom;
}).map(text => text.textContent)"""


def test_the_gallery_has_each_models_worst_images_and_no_perfect_one(cli, folder, tmp_path):
    for part in ("images/coffee.jpg", "masks/coffee.png", "annotations/coffee.json"):
        (folder / part).rename((folder / part).with_stem("<b>"))
    for name, owner in (("right", 1), ("wrong", 0)):
        plain_folder(tmp_path / name, boxes((1, 20, 20, 80, 80)))
        (tmp_path / name / "owners.csv").write_text(
            f"image,region_a,region_b,owner\na,0,1,{owner}\n"
        )
    cli(
        "evaluate",
        "samples",
        "right",
        "wrong",
        "--report",
        "report",
        "--model",
        "paper",
        "--model",
        "fast",
    )
    [page] = (tmp_path / "report").iterdir()
    text = page.read_text()
    _, *galleries = text.split("The worst images for")
    for gallery in galleries:
        shares = [int(share) for share in re.findall(r": (\d+)% of pixels", gallery)]
        assert (shares, "right/a" in gallery) == (sorted(shares), False)
        assert "wrong/a: 0% of pixels right; 1 of 1 labelled border wrong" in gallery
        assert "<li>region 0 is in front of region 1</li>" in gallery
    assert (len(galleries), "samples/&lt;b&gt;" in text, "<b>" in text) == (2, True, False)
    assert set(re.findall(r'(?:src|href)="(\w+):', text)) == {"data"}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    folder = shutil.copytree(SAMPLES, root / "samples", ignore=shutil.ignore_patterns("astronaut*"))
    models = {LONG_NAME: "paper", "fast": "fast"}
    bownership.evaluate(folder, models, report=root / "evaluation", degrade=True, jobs=1)
    add_source(root / "sources/a", lambda photo: photo, ["coffee"])
    add_source(
        root / "sources/a-source-with-a-very-long-name-indeed", lambda photo: photo + 20, ["coffee"]
    )
    write_source_map(root / "sources", root / "quality", jobs=1)
    return root


def test_each_page_fits_a_phone_with_its_pictures_and_legends_whole(browser, pages):
    for name in ("evaluation", "quality"):
        with browser.new_page(viewport={"width": 390, "height": 800}) as page:
            page.goto((pages / name / "index.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert min(page.eval_on_selector_all("img", "all => all.map(each => each.width)")) >= 90
            assert page.eval_on_selector_all("svg text", CUT_OFF) == []
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.goto((pages / "evaluation/index.html").as_uri())
        picture = page.locator(".gallery img").first
        small = picture.bounding_box()["height"]
        picture.click()
        assert picture.bounding_box()["height"] > 1.5 * small
        page.get_by_role("link", name="Close").click()
        assert picture.bounding_box()["height"] == small
