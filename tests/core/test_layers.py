import io

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership import Border, Ownership, drawing


def result_of(*rows):
    line = np.array([[0, 0], [1, 0]])
    return Ownership([Border((a, b), a, p, line, status=status) for a, b, p, status in rows])


def test_a_cycle_breaks_at_its_least_certain_border():
    rows = [
        (1, 2, 0.9, "predicted"),
        (2, 3, 0.6, "predicted"),
        (3, 1, 0.8, "predicted"),
        (3, 4, 0.5, "predicted"),
    ]
    layers = result_of(*rows).layers()
    assert layers.broken == [1]
    assert [region for region in layers.order if region != 4] == [3, 1, 2]


def test_a_persons_word_outweighs_the_model_and_no_occlusion_orders_nothing():
    layers = result_of(
        (1, 2, 1, "no-occlusion"), (1, 2, 1, "predicted"), (2, 1, 1, "corrected")
    ).layers()
    assert (layers.order, layers.broken) == ([2, 1], [1])


@pytest.mark.parametrize("seed", range(20))
def test_the_order_keeps_every_border_that_it_does_not_report(seed):
    rng = np.random.default_rng(seed)
    result = result_of(
        *((*rng.choice(8, 2, replace=False).tolist(), rng.random(), "predicted") for _ in range(20))
    )
    layers = result.layers()
    against = [layers.order.index(b.owner) > layers.order.index(b.behind) for b in result.borders]
    assert np.flatnonzero(against).tolist() == layers.broken


@pytest.mark.parametrize("owner", [1, 2])
def test_a_notebook_shows_the_band_on_the_owners_side(owner):
    mask = np.where(np.arange(96) < 48, 1, 2) * np.ones((96, 1), int)
    result = bownership.label(np.zeros((96, 96)), mask)
    [border] = result.borders
    result.borders = [Border(border.regions, owner, 1, border.points)]
    shown = np.array(Image.open(io.BytesIO(result._repr_png_())))
    columns = np.nonzero((shown == drawing.region_colour(owner)).all(axis=2))[1]
    assert len(columns) > 1000
    assert set(mask[0, columns // 10]) == {owner}
