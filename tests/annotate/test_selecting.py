import numpy as np
import pytest

from bownership.annotate.selecting import Prompt, Selector
from bownership.backbones.runtime import DEFAULT_RUNTIME
from bownership.files.images import read_photo
from tests.helpers import MASK, PHOTO, pixels

CUP, SAUCER = 5, 3


def test_a_box_selects_an_object_and_clicks_add_and_remove(backbone):
    selector, mask = Selector(read_photo(PHOTO).image, {}, DEFAULT_RUNTIME), pixels(MASK)

    def share(region, **prompt):
        area = selector.area(Prompt(**prompt), mask.shape)
        under = mask[area.top :, area.left :][: len(area.inside), : area.inside.shape[1]]
        return np.sum(under[area.inside] == region) / np.sum(mask == region)

    rows, columns = np.nonzero(mask == CUP)
    box = (columns.max(), rows.min()), (columns.min(), rows.max())
    on_cup, on_saucer = [(300, 240)], [(130, 260), (300, 350)]
    assert share(CUP, box=box) > 0.6 > 0.1 > share(SAUCER, box=box)
    assert share(SAUCER, inside=on_cup + on_saucer) > 0.7
    assert share(SAUCER, inside=on_cup, outside=on_saucer) < 0.1
    assert len({share(CUP, inside=on_cup, guess=guess) for guess in range(4)}) == 3
    line = max(selector.outlines(Prompt(box=box)), key=len)
    assert line.min(axis=0) == pytest.approx([columns.min(), rows.min()], abs=3)
