import numpy as np
import pytest
from PIL import Image
from scipy.special import i0, i1

from bownership.core.targets import Targets
from bownership.detectors.contours import (
    BOUNDARY,
    EDGE,
    KNOWN,
    TOWARD,
    from_scores,
    target_maps,
)
from bownership.detectors.views import placed_targets, random_placement
from bownership.exports.orientation import orientation_maps
from bownership.geometry.borders import trace_borders
from bownership.photo_changes import warp
from tests.helpers import layered_scene


def targets_of(mask, size=None):
    """A higher id is in front."""
    borders = trace_borders(mask)
    first, ones = 1.0 * np.greater(*borders.side_ids.T), np.ones(len(borders))
    return target_maps(borders, Targets(first, ones, ones, ones), size or mask.shape[::-1])


@pytest.mark.parametrize("seed", range(3))
def test_targets_face_the_way_that_the_orientation_export_does(seed):
    mask = layered_scene(seed)[1]
    borders = trace_borders(mask)
    edge, angle = orientation_maps(borders, (borders.side_ids > borders.side_ids[:, ::-1]).ravel())
    maps = targets_of(mask)[:, edge > 0]
    toward = np.sin(angle[edge > 0]), -np.cos(angle[edge > 0])
    assert np.mean(maps[EDGE]) > 0.6
    assert np.sum(maps[TOWARD] * toward) > 0.95 * np.sum(maps[EDGE], dtype=float)


def test_a_border_without_a_label_is_neither_an_edge_nor_known_to_be_none():
    borders = trace_borders(np.repeat([[1, 2, 3, 4]], 20, 1).repeat(10, 0))
    known = np.array([1.0, 1, 0])
    maps = target_maps(borders, Targets(known, np.eye(3)[0], np.eye(3)[0], known), (80, 10))
    at_borders = maps[:, 5, [20, 40, 60]]
    assert at_borders[[EDGE, BOUNDARY, KNOWN]].tolist() == [[1, 0, 0], [1, 1, 1], [1, 1, 0]]
    assert at_borders[TOWARD, 0] == pytest.approx([-1, 0], abs=0.01)


def test_the_direction_is_the_mean_of_its_von_mises_distribution():
    sureness = np.linspace(0, 30, 61)
    scores = np.array([0 * sureness, 0 * sureness, sureness, 0 * sureness])
    assert from_scores(scores)[TOWARD.start] == pytest.approx(i1(sureness) / i0(sureness), abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_targets_move_with_the_photo(seed):
    torch = pytest.importorskip("torch", reason="needs the deep extra")
    mask, size = layered_scene(seed)[1], (240, 160)
    placement = random_placement((240, 180), np.random.default_rng(seed))
    wanted = targets_of(np.asarray(warp(Image.fromarray(mask), placement, size, Image.NEAREST)))
    moved = placed_targets(torch.tensor(targets_of(mask))[None], placement[None], size)[0].numpy()
    assert np.mean((moved[TOWARD] * wanted[TOWARD]).sum(0)[wanted[EDGE] > 0]) > 0.7
