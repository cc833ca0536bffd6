import numpy as np
import pytest

from bownership.crf import FREE, Potentials
from bownership.cues.stations import stretch_counts, stretch_of_cracks
from bownership.geometry.borders import trace_borders
from bownership.geometry.cuts import cut_borders
from bownership.models.prediction import Prediction

SQUARE = np.pad(np.ones((100, 100), int), [(110, 110), (190, 190)])  # a loop of 40 stretches


def prediction(log_odds, coupling=0.0):
    borders, ring = trace_borders(SQUARE), np.column_stack([range(40), np.roll(range(40), 1)])
    pairwise = np.tile(coupling * np.eye(2), (40, 1, 1))
    potentials = Potentials(np.outer(log_odds, [1, 0]), ring, pairwise)
    return Prediction(borders, stretch_of_cracks(borders), potentials, np.linspace(0, 1, 40), dict)


@pytest.mark.parametrize(
    ("other", "sureness", "lengths"),
    [
        (range(10, 18), 4, [80, 320]),
        (range(-3, 3), 4, [340, 60]),  # over the loop's start
        (range(10, 12), 4, [400]),  # too short
        (range(10, 18), 0.3, [400]),  # too unsure
    ],
)
def test_a_border_is_split_only_where_another_owner_is_sure_and_long(other, sureness, lengths):
    log_odds = np.full(40, 4.0)
    log_odds[list(other)] = -sureness
    found = prediction(log_odds).decode()
    assert found.parts.borders.lengths.tolist() == lengths
    assert (found.first_owns > 0.5).tolist() == [length > 200 for length in lengths]
    assert found.occlusion @ lengths / 400 == pytest.approx(0.5)


def test_a_pinned_part_is_certain_and_moves_the_next():
    crf = prediction(np.full(40, 0.1), coupling=6)
    parts = cut_borders(crf.borders, np.array([3, 303]))
    assert crf.decode_parts(parts, np.array([FREE, FREE])).first_owns.min() > 0.9
    pinned, other = crf.decode_parts(parts, np.array([1, FREE])).first_owns
    assert (pinned, other < 0.1) == (0, True)


@pytest.mark.parametrize("seed", range(20))
def test_a_tiny_mask_with_more_stretches_than_cracks_is_split_too(seed):
    rng = np.random.default_rng(seed)
    borders = trace_borders(rng.integers(0, 2, rng.integers(3, 9, 2)))
    stretch, count = stretch_of_cracks(borders), stretch_counts(borders).sum()
    alone = Potentials(rng.normal(0, 9, (count, 2)), np.zeros((0, 2), int), np.zeros((0, 2, 2)))
    found = Prediction(borders, stretch, alone, None, dict).decode()
    assert count > len(stretch) == found.parts.borders.lengths.sum()
