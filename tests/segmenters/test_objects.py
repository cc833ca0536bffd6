import numpy as np
import pytest

from bownership.segmenters.graph import RegionGraph
from bownership.segmenters.objects import strength_against_outline, voted_strength

WALL, SHIRT, LEGS = range(3)


def person(*masks, on_frame=0):
    """Its outline has strength 0.8, and its waist 0.6."""
    area = np.array([9000, 500, 500])
    inside = [area * np.isin(range(3), mask) for mask in masks]
    sums = np.column_stack([area, [400, on_frame, 0], *inside])
    edges = np.array([[WALL, SHIRT], [WALL, LEGS], [SHIRT, LEGS]])
    return RegionGraph(np.arange(3), sums, edges, np.array([[100, 80], [100, 80], [20, 12]]))


def test_masks_that_hold_both_sides_weaken_a_border():
    whole, parts = (voted_strength(person(m, m), np.ones(2)) for m in ([SHIRT, LEGS], [SHIRT]))
    assert whole[2] < 0.6 < parts[2]
    assert whole[0] == parts[0] > 0.8


def test_an_inner_border_is_measured_against_its_objects_outline():
    found = strength_against_outline(person([SHIRT, LEGS]), np.ones(1))
    assert found[2] == pytest.approx(0.6 / 0.8, abs=0.01)
    assert found[:2].min() > 100


def test_an_unstable_mask_or_a_backdrop_is_no_object():
    assert strength_against_outline(person([SHIRT, LEGS]), np.full(1, 0.5)).min() > 100
    assert strength_against_outline(person([SHIRT, LEGS], on_frame=300), np.ones(1)).min() > 1.5
