import re
from xml.etree import ElementTree

import numpy as np
import pytest

import bownership
from tests.helpers import MASK, PHOTO, owners, pixels
from tests.masks import desk


def test_cvat_survives_the_round_trip(tmp_path):
    result = bownership.label(PHOTO, pixels(MASK) * np.int32(1000))
    result.names = {5000: 'cup <&"'}
    bownership.export(result, "cvat", tmp_path / "a.xml")
    again = bownership.label(PHOTO, tmp_path / "a.xml")
    assert (owners(again), again.names[5000]) == (owners(result), 'cup <&"')
    shapes = sorted(
        ElementTree.parse(tmp_path / "a.xml").iter("mask"), key=lambda m: -int(m.get("z_order"))
    )
    assert [int(shape[0].text) for shape in shapes] == result.layers().order


def without_z(text):
    return re.sub(r"""\s+z_order\s*=\s*["']-?\d*["']""", "", text).strip()


def drawn_desk():
    def polygon(name, more):
        points = ";".join(f"{x},{y}" for x, y in desk.OUTLINES[name])
        return f'<polygon label="{name}" {more} points="{points}"'

    odd = """note='a > z_order="9"' z_order = '0'"""
    return f"""<?xml version="1.0" encoding="utf-8"?>
<!-- mine --><annotations><meta><task><name>Été &amp; co</name></task></meta>
  <image id="3" name="desk.jpg" width="320" height="240">
    {polygon("coin", 'z_order="0" occluded="1"')} />
    {polygon("book", odd)}></polygon>
    {polygon("plate", "")}><attribute name="kind">china</attribute></polygon>
    {polygon("apple", 'z_order=""')}/>
    <box label="cup" xtl="1" ytl="1" xbr="9" ybr="9" z_order="7"/><tag label="desk"/>
  </image>
  <image id="4" name="other.jpg" width="320" height="240">{polygon("coin", 'z_order="5"')}/></image>
</annotations>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_users_own_file_comes_back_with_only_z_order_changed(cli, tmp_path, encoding):
    source = drawn_desk().replace("utf-8", encoding.removesuffix("-sig"))
    (tmp_path / "mine.xml").write_text(source, encoding)
    cli("label", desk.put(tmp_path / "desk.jpg"), "--mask", "mine.xml", "-o", "a.json")
    for _ in range(2):
        cli("export", "a.json", "--to", "cvat", "-o", "back.xml")
    found = (tmp_path / "back.xml").read_text("utf-8")
    assert without_z(found).partition("<!--")[2] == without_z(source).partition("<!--")[2]
    ours, other = ElementTree.parse(tmp_path / "back.xml").iter("image")
    order = bownership.load(tmp_path / "a.json").layers().order
    assert [int(ours[region - 1].get("z_order")) for region in order if region] == [4, 3, 2, 1]
    assert (ours[4].get("z_order"), other[0].get("z_order")) == ("7", "5")


def test_a_real_file_comes_back_whole(cli, data, tmp_path):
    source = data / "formats/cvat/urban/annotations.xml"
    cli("label", source.parent, "-o", "out")
    cli("export", "out", "--to", "cvat", "-o", "back.xml")
    found = (tmp_path / "back.xml").read_text()
    assert without_z(found) == without_z(source.read_text())
    assert 'z_order="30"' in found


def test_a_new_file_has_no_background_and_no_id_that_is_a_frames(cli, tmp_path):
    bownership.save(desk.labelled(tmp_path, desk.coco()), tmp_path / "a.json")
    said = cli("export", "a.json", "--to", "cvat", "-o", "a.xml").out
    assert "needs these labels: apple, book, coin, plate." in said
    [image] = ElementTree.parse(tmp_path / "a.xml").iter("image")
    assert [shape.get("label") for shape in image] == list(desk.OUTLINES)
    assert int(image.get("id")) < 0
