import numpy as np

import bownership
from tests.helpers import MASK, pixels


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
