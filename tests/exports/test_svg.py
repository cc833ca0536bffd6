import base64
import io
import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import bownership
from tests.helpers import MASK, PHOTO, pixels


def test_names_stay_text(tmp_path):
    result = replace(bownership.label(PHOTO, MASK), names={2: "=cmd|<script>\x01"})
    bownership.export(result, "svg", tmp_path / "a.svg")
    titles = [
        e.text for e in ElementTree.parse(tmp_path / "a.svg").iter() if e.tag.endswith("title")
    ]
    assert len(titles) == len(result.borders)
    assert any("<script>" in title for title in titles)


def test_a_photo_that_has_moved_or_has_another_shape_is_asked_for(cli, saved, folder):
    arguments = ("export", saved, "--to", "svg", "-o", "a.svg")
    (folder / "images/coffee.jpg").unlink()
    assert "coffee.jpg is gone; give it with --photo" in cli.fails(*arguments)
    shutil.copy(PHOTO.with_stem("camera"), folder / "images/coffee.jpg")
    assert "is 512 x 512, but the result is for 600 x 400" in cli.fails(*arguments)
    cli(*arguments, "--photo", PHOTO)


def test_a_result_from_a_mask_alone_shows_its_regions(cli, tmp_path):
    cli("label", "--mask", MASK, "-o", "a.json")
    cli("export", "a.json", "--to", "svg", "-o", "a.svg")
    picture = base64.b64decode(re.search('base64,([^"]+)', (tmp_path / "a.svg").read_text())[1])
    assert pixels(io.BytesIO(picture)).std() > 10


def test_it_has_the_legend_and_the_ts_and_ls(tmp_path):
    result = bownership.label(PHOTO, MASK, explain=True)
    bownership.export(result, "svg", tmp_path / "a.svg")
    *letters, legend = (e.text for e in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text"))
    assert letters == [each.kind for each in result.junctions if each.kind != "other"] != []
    assert "in front" in legend
