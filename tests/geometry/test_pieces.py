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
