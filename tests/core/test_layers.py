import io
from itertools import permutations

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership import Border, Ownership, drawing
from bownership.core.ordering import best_order
from tests.helpers import boxes, decided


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


def against(order, arcs):
    place = {node: index for index, node in enumerate(order)}
    return sum(weight for (a, b), weight in arcs.items() if place[a] > place[b])


def random_arcs(rng, nodes, count):
    return {tuple(rng.choice(nodes, 2, replace=False).tolist()): rng.random() for _ in range(count)}


@pytest.mark.parametrize("seed", range(20))
def test_no_order_contradicts_less(seed):
    arcs = random_arcs(np.random.default_rng(seed), 6, 14)
    least = min(against(order, arcs) for order in permutations(range(6)))
    assert against(best_order(range(6), arcs), arcs) == pytest.approx(least)


@pytest.mark.parametrize("seed", range(5))
def test_a_large_tangle_gives_up_no_more_than_the_noise_in_it(seed):
    rng = np.random.default_rng(seed)
    arcs = {tuple(sorted(arc)): 1 + weight for arc, weight in random_arcs(rng, 200, 600).items()}
    arcs |= {tuple(sorted(arc))[::-1]: weight for arc, weight in random_arcs(rng, 200, 80).items()}
    order = best_order(rng.permutation(200).tolist(), arcs)
    assert sorted(order) == list(range(200))
    assert 0 < against(order, arcs) <= against(range(200), arcs)


@pytest.mark.parametrize(
    ("name", "probability", "order"),
    [
        ("sky-other", 0.55, [2, 1]),
        ("grass", 0.55, [2, 1]),
        ("grass", 0.95, [1, 2]),
        ("box", 0.55, [1, 2]),
    ],
)
def test_a_backdrop_goes_behind_unless_a_border_is_sure(name, probability, order):
    result = decided(boxes((2, 40, 40, 60, 60), ground=1), {(1, 2): probability})
    result.names = {1: name, 2: "ball"}
    assert result.layers().order == order


def test_where_nothing_decides_the_lower_is_nearer_and_the_frame_is_farther():
    mask = boxes((1, 10, 10, 30, 30), (2, 10, 60, 30, 80), (3, 50, 40, 100, 100))
    assert decided(mask, {(n, 0): 0.9 for n in (1, 2, 3)}).layers().order == [2, 3, 1, 0]


def test_things_come_before_stuff_in_real_panoptic_files(data):
    folder = data / "formats/coco-panoptic"
    for photo in folder.glob("*.jpg"):
        result = bownership.label(photo, folder / "panoptic_examples.json")
        names = [result.names[region] for region in result.layers().order]
        things = [n for n, name in enumerate(names) if name in ("horse", "person", "sports ball")]
        assert max(things) < names.index("grass-merged") < names.index("sky-other-merged")
        assert {result.names[region] for region in result.reading.stuff} >= {"tree-merged"}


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
