import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.crf import FREE
from bownership.masks.fitting import read_image
from bownership.models import network
from tests.helpers import MASK, PHOTO, layered_scene, noise_mask, owners, pixels


@pytest.mark.parametrize("model", ["paper", "fast"])
@pytest.mark.parametrize("seed", range(10))
def test_renumbering_regions_changes_no_owner(model, seed):
    rng = np.random.default_rng(seed)
    photo, mask = layered_scene(seed)
    if seed % 2:
        mask = noise_mask(seed)
        photo = rng.integers(0, 256, (*mask.shape, 3), np.uint8)
    new_ids = rng.choice(np.arange(1000, 60000), mask.max() + 1, replace=False)
    before, after = (bownership.label(photo, ids, model) for ids in (mask, new_ids[mask]))
    assert owners(after) == owners(before, new_ids.__getitem__)
    assert all(0.5 <= border.probability <= 1 for border in after.borders)


@pytest.mark.parametrize(
    ("model", "with_photo"), [("paper", True), ("fast", True), ("fast", False)]
)
def test_layered_scenes_are_put_in_order(model, with_photo):
    right = total = 0
    for seed in range(12):
        photo, mask = layered_scene(seed)
        for border in bownership.label(photo if with_photo else None, mask, model).borders:
            right += border.length * (border.owner > border.behind)
            total += border.length
    # An ellipse on the background gives the paper's cues neither a T nor an L.
    assert right / total > (0.65 if model == "paper" else 0.9)


def test_mirroring_and_enlarging_hardly_move_the_scores():
    photo, mask = pixels(PHOTO), pixels(MASK)
    large = Image.fromarray(photo).resize((2400, 1600))

    def scores(photo, mask):
        found = bownership.label(photo, mask).borders
        ranked = sorted(found, key=lambda b: (sorted(b.regions), b.length))
        return [b.probability if b.owner > b.behind else 1 - b.probability for b in ranked]

    assert scores(photo[:, ::-1], mask[:, ::-1]) == pytest.approx(scores(photo, mask), abs=0.05)
    assert scores(large, mask.repeat(4, 0).repeat(4, 1)) == pytest.approx(
        scores(photo, mask), abs=0.1
    )


@pytest.mark.parametrize("model", ["paper", "fast"])
def test_one_region_gives_an_empty_result(model):
    result = bownership.label(np.zeros((9, 9)), np.ones((9, 9), int), model, explain=True)
    assert (result.borders, result.junctions, result.layers().order) == ([], [], [1])


def test_working_in_blocks_changes_nothing(monkeypatch):
    whole = bownership.label(PHOTO, MASK).borders
    monkeypatch.setattr(network, "_BLOCK_ROWS", 4)
    in_blocks = [border.probability for border in bownership.label(PHOTO, MASK).borders]
    assert in_blocks == pytest.approx([border.probability for border in whole], abs=2e-4)


def test_a_pinned_border_moves_its_neighbours():
    image = read_image(PHOTO, MASK)
    prediction = bownership.load_model().predict(image.borders, image.photo)
    free = prediction.decode()
    arms = free.parts.borders.next_arm[0::2] >> 1
    is_alone = arms == np.arange(len(arms))
    unsure = (np.abs(free.first_owns - 0.5) + is_alone).argmin()
    is_pinned = np.arange(len(free.first_owns)) == unsure
    first, second = (
        prediction.decode_parts(free.parts, np.where(is_pinned, side, FREE)).first_owns
        for side in (0, 1)
    )
    assert (first[unsure], second[unsure]) == (1, 0)
    assert np.abs(first - second)[~is_pinned].max() > 0.01


def test_an_outline_is_split_where_something_unlabelled_passes_in_front():
    y, x = np.indices((320, 480))
    plate, cup = np.hypot(x - 200, y - 160) < 110, np.hypot(x - 290, y - 170) < 60
    photo = np.array([[200, 190, 160], [40, 90, 160], [170, 40, 30]], np.uint8)
    result = bownership.label(photo[np.where(cup, 2, plate)], 1 * (plate & ~cup))
    hidden, seen = sorted(result.borders, key=lambda border: border.owner)
    assert (hidden.owner, seen.owner) == (0, 1)
    assert np.abs(np.hypot(*(hidden.points - (290, 170)).T) - 60).max() < 12
    assert np.abs(np.hypot(*(seen.points - (200, 160)).T) - 110).max() < 12


@pytest.mark.parametrize("model", ["paper", "fast"])
def test_explanations_list_junctions_and_rank_cues(model):
    result = bownership.label(PHOTO, MASK, model, explain=True)
    assert {5} <= {junction.front for junction in result.junctions if junction.kind == "T"}
    for border in result.borders:
        sizes = [abs(value) for value in border.cues.values()]
        assert len(sizes) >= 6
        assert sizes == sorted(sizes, reverse=True)
    assert sum(sum(border.cues.values()) for border in result.borders) > 0


def test_paper_needs_a_photo():
    with pytest.raises(bownership.InputError, match="fast model works from a mask alone"):
        bownership.label(None, MASK, "paper")
