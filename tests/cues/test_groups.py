import numpy as np
import pytest

from bownership.core.features import Features
from bownership.cues.groups import CUE_GROUPS
from bownership.cues.tables import measure_cues
from bownership.masks.fitting import read_image
from tests.helpers import layered_scene


@pytest.mark.parametrize("name", CUE_GROUPS)
def test_each_group_gives_the_tables_that_it_declares(name):
    image, group = read_image(*layered_scene(0)), CUE_GROUPS[name]
    features = {group.backbone: Features(np.ones((2, 2, 6), np.float32), 3)}
    cues = measure_cues([name], image.borders, image.photo, features)
    stations, sides = len(cues.station_side), len(cues.side_region)
    items = {"even": stations, "odd": stations, "end": 2 * sides, "side": sides}
    items["region"] = len(image.borders.regions)
    assert {key: table.shape for key, table in cues.tables.items()} == {
        (level, name): (count, items[level]) for level, count in group.counts.items()
    }
    without_photo = measure_cues([name], image.borders, None).tables
    assert bool(without_photo) == (not group.needs_photo and not group.backbone)
