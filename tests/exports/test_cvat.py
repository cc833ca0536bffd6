from xml.etree import ElementTree

import numpy as np

import bownership
from tests.helpers import MASK, PHOTO, owners, pixels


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
