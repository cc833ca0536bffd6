import numpy as np
import pytest

from bownership.geometry.borders import trace_borders
from bownership.geometry.corners import find_junctions
from bownership.geometry.cuts import cut_borders, cuts_between, spread, without_short_runs
from bownership.geometry.outlines import find_outlines
from tests.helpers import layered_scene, noise_mask


def cracks(borders):
    border, centres, steps = borders.crack_centres()
    return np.column_stack([centres, steps, borders.side_ids[border]])


def outline_lengths(borders):
    return set(
        zip(borders.side_region.tolist(), find_outlines(borders).length.tolist(), strict=True)
    )


@pytest.mark.parametrize("seed", range(20))
def test_parts_cover_the_same_cracks_and_keep_the_outlines_and_junctions(seed):
    rng = np.random.default_rng(seed)
    whole = trace_borders(noise_mask(seed) if seed % 2 else layered_scene(seed)[1])
    values = np.cumsum(rng.random(whole.lengths.sum()) < 0.1) % 2
    parts = cut_borders(whole, cuts_between(whole, values))
    before, after = cracks(whole), cracks(parts.borders)
    orders = [np.lexsort(each.T) for each in (before, after)]
    assert (before[orders[0]] == after[orders[1]]).all()
    assert (parts.of_crack[orders[0]] == parts.borders.of_crack[orders[1]]).all()
    assert (parts.means(values)[parts.of_crack] == values).all()
    assert outline_lengths(parts.borders) == outline_lengths(whole)
    assert find_junctions(parts.borders).tolist() == find_junctions(whole).tolist()


def test_two_cuts_make_two_parts_of_a_loop():
    parts = cut_borders(trace_borders(np.pad(np.ones((5, 5), int), 1)), np.array([3, 8]))
    assert parts.borders.lengths.tolist() == [5, 15]
    assert parts.of_crack.tolist() == [1] * 3 + [0] * 5 + [1] * 12
    assert not parts.borders.closed.any()


def test_values_spread_along_their_own_border_and_short_runs_give_way():
    borders = trace_borders(np.tile([1, 2, 3], (8, 1)))
    values = np.array([-1, 5, -1, -1, -1, -1, 7, -1] + [-1] * 8)
    assert spread(borders, values).tolist() == [5] * 4 + [7] * 4 + [-1] * 8
    values = np.array([1, 1, 1, 2, 1, 1, 1, 1, 3, 4, 4, 5, 6, 7, 8, 9])
    assert without_short_runs(borders, values, 3).tolist() == [1] * 8 + [4] * 8
