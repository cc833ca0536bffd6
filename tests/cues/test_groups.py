import numpy as np
import pytest

import bownership
from bownership.core.features import Features
from bownership.cues.groups import CUE_GROUPS, EDGE_MAPS
from bownership.cues.tables import measure_cues
from bownership.masks.fitting import read_image
from bownership.models.features import edge_maps
from tests.helpers import layered_scene


@pytest.mark.parametrize("name", CUE_GROUPS)
def test_each_group_gives_the_tables_that_it_declares(name):
    image, group = read_image(*layered_scene(0)), CUE_GROUPS[name]
    features = {group.features: Features(np.full((2, 2, 4), 0.5, np.float32), 2)}
    cues = measure_cues([name], image.borders, image.photo, features)
    stations, sides = len(cues.station_side), len(cues.side_region)
    items = {"even": stations, "odd": stations, "link": stations, "end": 2 * sides, "side": sides}
    items["region"] = len(image.borders.regions)
    assert {key: table.shape for key, table in cues.tables.items()} == {
        (level, name): (count, items[level]) for level, count in group.counts.items()
    }
    without_photo = measure_cues([name], image.borders, None).tables
    assert bool(without_photo) == (not group.needs_photo and not group.features)


def test_the_edge_model_that_gives_cues_never_changes():
    """Users' models are trained on its maps. A better one needs a new file and a new group."""
    assert bownership.load_edge_model("deep").digest == "f77754c0b5628e7f"


def test_edge_cues_face_the_owner():
    image = read_image(*layered_scene(0, (480, 320)))
    maps = {EDGE_MAPS: edge_maps(bownership.load_edge_model("fast"), image.photo, {})}
    cues = measure_cues(["edges"], image.borders, image.photo, maps)
    ids = image.borders.side_ids.ravel()
    owns = ids[cues.station_side] > ids[cues.station_side ^ 1]
    assert np.mean((cues.tables["even", "edges"][0] > 0) == owns) > 0.8
