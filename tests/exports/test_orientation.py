import h5py
import numpy as np
import pytest
from scipy.io import loadmat
from scipy.ndimage import binary_dilation, maximum_filter

import bownership
from bownership.exports.orientation import orientation_maps
from bownership.geometry.borders import trace_borders
from tests.helpers import MASK, PHOTO, layered_scene, noise_mask, pixels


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


@pytest.mark.parametrize("seed", range(5))
def test_an_owners_pixel_that_touches_only_at_a_corner_is_on_the_edge(seed):
    """As in DOC's files, where a diagonal edge is a staircase without gaps."""
    mask = layered_scene(seed, shapes=1)[1]
    borders = trace_borders(mask)
    for owner in (1, 2):
        edge, _ = orientation_maps(borders, borders.side_ids.ravel() == owner)
        assert np.array_equal(edge, (mask == owner) & maximum_filter(mask != owner, 3))


@pytest.mark.parametrize("seed", range(40))
def test_only_owners_are_on_the_edge(seed):
    mask = noise_mask(seed)
    borders = trace_borders(mask)
    edge, _ = orientation_maps(borders, borders.side_ids.ravel() == 1)
    assert (mask[edge > 0] == 1).all()
    assert edge[(mask == 1) & binary_dilation(mask != 1)].all()


def test_a_mat_file_has_the_struct_that_doobnets_scorer_reads(tmp_path):
    result = bownership.label(PHOTO, MASK)
    bownership.export(result, "orientation", tmp_path / "a.mat")
    found = loadmat(tmp_path / "a.mat", simplify_cells=True)
    maps = bownership.to_array(result, "orientation")
    assert np.array_equal([found["edge_ori"]["edge"], found["edge_ori"]["ori"]], maps)
    assert np.array_equal([found["edge"], found["orientation"]], maps)
