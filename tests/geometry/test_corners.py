import numpy as np
import pytest
from PIL import Image, ImageDraw

from bownership.geometry.borders import trace_borders
from bownership.geometry.corners import corner_prior, find_ls, find_ts
from tests.helpers import layered_scene


def fronts(borders, corners):
    return borders.side_ids.ravel()[corners.sides[:, 0]].tolist()


def polygons(*shapes, scale=1):
    mask = Image.new("L", (400 * scale, 400 * scale), 1)
    for region, corners in enumerate(shapes, 2):
        ImageDraw.Draw(mask).polygon((np.ravel(corners) * scale).tolist(), region)
    return trace_borders(np.array(mask))


def square(x, y, degrees=0):
    corners = x + 1j * y + 100 * np.exp(1j * np.radians(degrees + np.array([45, 135, 225, 315])))
    return np.column_stack([corners.real, corners.imag])


@pytest.mark.parametrize("scale", [1, 4])
@pytest.mark.parametrize("degrees", [0, 10, 30, 45, 70])
def test_a_square_over_another_has_two_ts_and_seven_ls(degrees, scale):
    step = 50 * np.exp(1j * np.radians(degrees + 45))
    back, front = (square(200 + s * step.real, 200 + s * step.imag, degrees) for s in (-1, 1))
    borders = polygons(back, front, scale=scale)
    ts, ls = find_ts(borders), find_ls(borders)
    assert fronts(borders, ts) == [3, 3]
    assert sorted(fronts(borders, ls)) == [2, 2, 2, 3, 3, 3, 3]
    ids = borders.side_ids
    assert corner_prior(borders, ts, ls).tolist() == np.sign(ids[:, 0] - 1.0 * ids[:, 1]).tolist()


@pytest.mark.parametrize(("degrees", "count"), [(40, 1), (90, 1), (97, 1), (118, 0), (150, 0)])
def test_an_l_is_at_most_about_105_degrees(degrees, count):
    arm = 900 * np.exp(1j * np.radians(degrees / 2))
    borders = polygons(
        [(200, 200), (200 + arm.real, 200 + arm.imag), (200 + arm.real, 200 - arm.imag)]
    )
    assert fronts(borders, find_ls(borders)) == [2] * count


def test_a_y_and_a_cross_are_no_ts_and_leave_the_prior_at_zero():
    y, x = np.indices((200, 200)) - 99.5
    for parts in (3, 4):
        borders = trace_borders((np.arctan2(y, x) / (2 * np.pi) * parts % parts).astype(int))
        assert not len(find_ts(borders).points)
        assert not corner_prior(borders, find_ts(borders), find_ls(borders)).any()


def test_ts_outvote_ls():
    notched = [(100, 100), (300, 100), (300, 170), (240, 200), (300, 230), (300, 300), (100, 300)]
    borders = polygons([(200, 135), (390, 135), (390, 265), (200, 265)], notched)
    [shared] = np.flatnonzero(borders.side_ids.min(axis=1) == 2)
    prior = corner_prior(borders, find_ts(borders), find_ls(borders))[shared]
    assert 2 in fronts(borders, find_ls(borders))
    assert borders.side_ids[shared, int(prior < 0)] == 3


def test_ts_of_layered_scenes_point_to_the_front():
    votes = []
    for seed in range(30):
        borders = trace_borders(layered_scene(seed, (480, 360))[1])
        ids, sides = borders.side_ids.ravel(), find_ts(borders).sides.ravel()
        votes += (ids[sides] > ids[sides ^ 1]).tolist()
    assert len(votes) > 300
    assert np.mean(votes) > 0.9
