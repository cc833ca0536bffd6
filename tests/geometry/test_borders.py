from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from bownership import LimitError
from bownership.geometry.borders import trace_borders
from bownership.geometry.corners import find_junctions
from bownership.geometry.outlines import find_outlines
from tests.helpers import drawn, noise_mask, peak_memory


def crossed_pixels(line):
    """The (row, column) on the left and on the right of each unit step of a polyline."""
    for start, stop in pairwise(line):
        dx, dy = np.sign(stop - start)
        assert abs(dx) + abs(dy) == 1
        for step in range(np.abs(stop - start).sum()):
            x, y = start[0] + dx * (step + 0.5), start[1] + dy * (step + 0.5)
            yield (int(y - dx / 2), int(x + dy / 2)), (int(y + dx / 2), int(x - dy / 2))


@pytest.mark.parametrize("seed", range(80))
def test_borders_cover_each_differing_pair_of_pixels_once(seed):
    mask = noise_mask(seed)
    borders = trace_borders(mask)
    covered = Counter()
    for line, ids in zip(borders.polylines(), borders.side_ids.tolist(), strict=True):
        for left, right in crossed_pixels(line):
            assert [mask[left], mask[right]] == ids
            covered[frozenset([left, right])] += 1
    expected = Counter(
        frozenset([(y, x), other])
        for y, x in np.ndindex(mask.shape)
        for other in ((y + 1, x), (y, x + 1))
        if other[0] < mask.shape[0] and other[1] < mask.shape[1] and mask[other] != mask[y, x]
    )
    assert covered == expected


@pytest.mark.parametrize("seed", range(40))
def test_borders_end_exactly_at_junctions_and_the_frame(seed):
    mask = noise_mask(seed)
    height, width = mask.shape
    borders = trace_borders(mask)
    inner = [(x, y) for x in range(1, width) for y in range(1, height)]
    junctions = {(x, y) for x, y in inner if len(set(mask[y - 1 : y + 1, x - 1 : x + 1].flat)) > 2}
    assert set(map(tuple, find_junctions(borders).tolist())) == junctions
    for index, closed in enumerate(borders.closed):
        line = list(map(tuple, borders.points[slice(*borders.offsets[index : index + 2])].tolist()))
        assert not junctions & set(line if closed else line[1:-1])
        ends = (line[0], line[-1])
        assert ends[0] == ends[1] if closed else all(p in junctions or p not in inner for p in ends)


@pytest.mark.parametrize("seed", range(20))
def test_outlines_enclose_their_regions_area(seed):
    borders = trace_borders(np.pad(noise_mask(seed), 1, constant_values=9))
    outlines, areas = find_outlines(borders), Counter()
    for start, side in {start: side for side, start in enumerate(outlines.start)}.items():
        path = outlines.path[start : start + outlines.length[side] + 1]
        areas[borders.side_region[side]] += (path[:-1] * path[1:].conj()).imag.sum() / 2
    inside_frame = range(1, len(borders.regions))
    assert [areas[region] for region in inside_frame] == borders.regions.areas[1:].tolist()


@pytest.mark.parametrize(
    ("rows", "count", "loops"),
    [
        ("11 11", 0, 0),
        ("1", 0, 0),
        ("12", 1, 0),
        ("111 121 111", 1, 1),
        ("11111 12221 12121 12221 11111", 2, 2),
        ("12121", 4, 0),
        ("12 34", 4, 0),
        ("11111 12111 11211 11121 11111", 1, 1),
    ],
)
def test_holes_pieces_single_pixels_and_crossings(rows, count, loops):
    borders = trace_borders(drawn(rows))
    assert (len(borders), borders.closed.sum()) == (count, loops)


def test_limits_are_above_twenty_thousand_regions():
    assert len(trace_borders(np.arange(160 * 160).reshape(160, 160))) == 2 * 160 * 159
    with pytest.raises(LimitError, match="90,000 regions is over the limit of 50,000"):
        trace_borders(np.arange(300 * 300).reshape(300, 300))


@pytest.mark.parametrize("seed", range(20))
def test_counting_in_strips_never_refuses_a_mask_within_the_limit(seed, monkeypatch):
    mask = np.tile(noise_mask(seed), (12, 3))
    count = len(trace_borders(mask))
    for name, value in {"_MANY_RUNS": 0, "_STRIP_RUNS": 1, "MAX_BORDERS": count}.items():
        monkeypatch.setattr(f"bownership.geometry.borders.{name}", value)
    assert len(trace_borders(mask)) == count


@pytest.mark.parametrize("values", [2, 200])  # loops, and borders between junctions
def test_too_many_borders_are_refused_before_they_fill_memory(values):
    mask = np.random.default_rng(0).integers(0, values, (2000, 2000), np.uint8)

    def refused():
        with pytest.raises(LimitError, match="or more borders"):
            trace_borders(mask)

    assert peak_memory(refused)[1] < 60 * mask.size  # tracing it takes over 200
