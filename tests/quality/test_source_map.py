import re

import numpy as np
import pytest
from minisom import MiniSom
from PIL import Image

from bownership.quality.separation import conclusion, count_apart, separations
from bownership.quality.som import cell_centres, som_cells
from bownership.quality.source_map import write_source_map
from bownership.quality.sources import FEATURES, MAP_SIDE, PictureFacts
from tests.helpers import PHOTO, pixels


def add_source(folder, change, names=("coffee", "astronaut")):
    folder.mkdir(parents=True)
    for name in names:
        photo = np.clip(change(pixels(PHOTO.with_stem(name)).astype(int)), 0, 255)
        Image.fromarray(photo.astype(np.uint8)).save(folder / f"{name}.bmp")


def test_a_tint_is_found_and_the_answer_comes_first(cli, tmp_path):
    add_source(tmp_path / "in/plain", lambda photo: photo)
    add_source(tmp_path / "in/<other>", lambda photo: np.add(photo, (0, 10, -20)))
    answer = cli("quality", "map", "in", "-o", "map").out.splitlines()[0]
    assert int(re.match(r"These sources differ, most in .*, which scores (\d+)", answer)[1]) > 70
    assert ("RGB histogram" in answer, "LBP" in answer) == (True, False)
    page = (tmp_path / "map/index.html").read_text()
    assert (page.count("<svg"), "<other>" in page) == (8, False)
    assert page.index(answer) < page.index("<table")


@pytest.mark.parametrize("noise", [0, 25])
def test_sources_that_are_alike_score_nothing(tmp_path, noise):
    rng = np.random.default_rng(0)
    for name in "ab":
        add_source(tmp_path / name, lambda photo: photo + rng.normal(0, noise, photo.shape))
    found = write_source_map(tmp_path, tmp_path / "map", jobs=1).features
    assert conclusion(found) == "No feature tells these sources apart better than chance."


def test_random_vectors_lie_apart_by_chance_and_score_near_0():
    rng = np.random.default_rng(0)
    pictures = [
        PictureFacts("", [None] * 2, np.repeat([0, 1], 15), dict.fromkeys(FEATURES, cells))
        for cells in (som_cells(rng.random((30, 8)), MAP_SIDE) for _ in range(8))
    ]
    counts = [count_apart(picture, 2, seed) for seed, picture in enumerate(pictures)]
    found = separations(pictures, counts, "ab")["LBP"]
    assert (found.share > 0.2, found.overall < 0.2, found.is_clear) == (True, True, False)


def test_cells_are_drawn_where_the_map_has_them():
    x, y = MiniSom(MAP_SIDE, MAP_SIDE, 2, topology="hexagonal").get_euclidean_coordinates()
    assert cell_centres(MAP_SIDE) == pytest.approx((x + 1j * y).T.ravel())


def test_hue_wraps_round_and_what_is_left_out_is_named(cli, tmp_path):
    red = np.tile(np.array([[200, 0, 20], [200, 20, 0]], np.uint8), (40, 20, 1))
    for source, name, picture in (("a", "x", red), ("b", "x", red[..., 0]), ("c", "y", red)):
        (tmp_path / "in" / source).mkdir(parents=True)
        Image.fromarray(picture).save(tmp_path / "in" / source / f"{name}.png")
    shown = cli("quality", "map", "in", "-o", "map").out
    page = (tmp_path / "map/index.html").read_text()
    assert (re.findall(r"<td>(\d+)° ± (\d+)", page), "<td>none</td>" in page) == (
        [("359", "6")] * 2,
        True,
    )
    for text in (shown, page):
        assert ("c is not scored" in text, "same name as: c/y." in text) == (True, True)
