import numpy as np
import pytest
from skimage.measure import label

from bownership.geometry.pieces import without_specks
from bownership.geometry.regions import find_regions
from tests.helpers import noise_mask


@pytest.mark.parametrize("seed", range(60))
def test_only_specks_change_and_no_region_is_lost(seed):
    mask = noise_mask(seed)
    pieces = label(mask, connectivity=1)
    area = np.bincount(pieces.ravel())[pieces]
    largest = np.array([area[mask == n].max(initial=0) for n in range(mask.max() + 1)])
    is_speck = area < np.minimum(4, largest[mask])
    found = without_specks(find_regions(mask), 4).mask
    assert np.array_equal(found[~is_speck], mask[~is_speck])
    after = label(found, connectivity=1)
    assert set(after[is_speck]) <= set(after[~is_speck])


def test_a_stray_piece_goes_if_it_is_a_sliver_along_the_frame():
    mask = np.ones((20, 40), np.uint8)
    mask[12:, :] = mask[0, 5:25] = mask[5, 5:25] = 2
    expected = mask.copy()
    expected[0] = 1
    assert np.array_equal(without_specks(find_regions(mask), 10, 3).mask, expected)
