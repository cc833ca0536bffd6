import h5py
import numpy as np
import pytest

import bownership
from tests.helpers import MASK, PHOTO, pixels


def test_orientation_has_the_owner_on_the_left(tmp_path):
    mask = np.ones((60, 60), int)
    mask[20:40, 20:40] = 2
    bownership.export(bownership.label(None, mask), "orientation", tmp_path / "a.h5")
    with h5py.File(tmp_path / "a.h5") as file:
        [(edge, angle)] = file["label"][:]
    assert edge.sum() == 76
    assert (mask[edge == 1] == 2).all()
    assert angle[[39, 30, 20, 30], [30, 39, 30, 20]] == pytest.approx(
        [0, -np.pi / 2, np.pi, np.pi / 2]
    )


def test_a_small_mask_gives_maps_at_the_photos_size(tmp_path):
    result = bownership.label(PHOTO, pixels(MASK)[::2, ::2])
    bownership.export(result, "orientation", tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as maps:
        assert maps["edge"].shape == (400, 600)
        assert maps["edge"].sum() > 0.7 * sum(border.length for border in result.borders)
