import numpy as np
import pytest

from bownership.segmenters.colours import colour_strength
from bownership.segmenters.graph import RegionGraph


def strength(greys, variance, area=3000):
    """Of a border of strength 0.2 between two regions."""
    rows = [[1, 0, grey, 128, 128, grey**2 + variance, 128**2, 128**2] for grey in greys]
    graph = RegionGraph(
        np.arange(2), area * np.array(rows), np.array([[0, 1]]), np.array([[10, 2]])
    )
    return colour_strength(graph)[0]


def test_a_difference_of_colour_counts_for_more_between_flat_regions():
    assert strength([90, 90], 0) == pytest.approx(0.2)
    assert 0.2 < strength([90, 130], 900) < 0.3 < 0.6 < strength([90, 130], 0)


def test_a_small_region_needs_a_stronger_border():
    assert strength([90, 90], 0, area=200) < 0.18
