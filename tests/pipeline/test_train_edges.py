import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.detectors.training import HeadRecipe
from tests.helpers import layered_scene


def test_the_head_learns_which_side_the_labels_put_in_front(backbone, cli, tmp_path):
    """Here the disc is a hole, which the shipped model would never guess."""
    photo, mask = layered_scene(3, shapes=1)
    for part, values in (("images", photo), ("masks", mask)):
        (tmp_path / part).mkdir()
        Image.fromarray(values).save(tmp_path / part / "a.png")
    (tmp_path / "owners.csv").write_text("image,region_a,region_b,owner\na,1,2,1\n")
    start = bownership.load_edge_model("deep")
    recipe = HeadRecipe(steps=25, views=2, batch=1, rate=1e-2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HeadRecipe, "for_images", lambda *_: recipe)
        done = cli("train", ".", "--kind", "edges", "--start", "deep", "-o", "mine.npz")
    assert "bownership edges PHOTO --model mine.npz" in done.out

    def inwards(model):
        found = bownership.edges(photo, model)
        points = np.argwhere(found.edge > 0.3)
        angle = found.orientation[*points.T]
        to_centre = np.argwhere(mask == 2).mean(axis=0) - points
        return np.mean(np.vecdot(np.c_[-np.cos(angle), np.sin(angle)], to_centre) > 0)

    assert inwards("mine.npz") < 0.2 < 0.8 < inwards(start)


def test_the_same_seed_gives_the_same_model(backbone, folder):
    first, second = (bownership.train(folder, "edges", steps=2) for _ in range(2))
    assert first.digest == second.digest


def test_only_a_head_can_be_gone_on_from(folder, cli):
    line = cli.fails("train", folder, "--kind", "edges", "--start", "fast", "-o", "a.npz")
    assert "--start must be deep" in line
    with pytest.raises(bownership.InputError, match="cannot start from"):
        bownership.train(folder, "edges", start=bownership.load_model("deep"))


@pytest.mark.parametrize("count", [1, 20, 100, 100_000])
def test_memory_does_not_grow_with_the_folder(count):
    recipe = HeadRecipe.for_images(count, False, None)
    assert 1 <= recipe.views <= 300
    assert recipe.views * recipe.rounds >= min(count, 3000)
