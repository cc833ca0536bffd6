import numpy as np

import bownership
from tests.helpers import MASK, boxes, decided, pixels


def test_labels_survive_the_round_trip(cli, saved, folder):
    cli("export", saved, "--to", "map", "-o", folder / "truth/coffee-1.png")
    summary = bownership.evaluate(folder)
    assert summary["pixel_accuracy"] > 0.999  # a pixel at a junction can touch two borders
    assert summary["pixels"] > 1800


def test_depth_counts_layers_from_the_front(cli, saved, tmp_path):
    cli("export", saved, "--to", "depth", "-o", "d.png")
    depth, order = pixels(tmp_path / "d.png"), bownership.load(saved).layers().order
    assert depth.dtype == np.uint16
    assert (np.array(order)[depth - 1] == pixels(MASK)).all()


def test_groups_part_the_objects_from_the_background_first():
    mask = boxes((1, 10, 10, 90, 90), (2, 20, 20, 80, 80), (3, 5, 5, 15, 15))
    result = decided(mask, {(1, 0): 0.9, (2, 1): 0.9, (3, 1): 0.9, (3, 0): 0.9})
    for groups, planes in (
        (1, [1, 1, 1, 1]),
        (2, [2, 1, 1, 1]),
        (3, [3, 2, 1, 1]),
        (9, [4, 3, 1, 2]),
    ):
        depth = bownership.to_array(result, "depth", groups=groups)
        assert np.array_equal(depth, np.array(planes)[mask])
