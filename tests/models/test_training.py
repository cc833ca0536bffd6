import shutil

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.core.truth_map import draw_truth_map
from bownership.cues.tables import measure_cues
from bownership.geometry.borders import trace_borders
from bownership.masks.fitting import read_image
from bownership.models import network
from bownership.models.inputs import prepare_inputs
from bownership.models.network import Run, run_network, widened
from bownership.networks.optimiser import initial_weights
from tests.helpers import MASK, PHOTO, ROOT, layered_scene, owners, pixels


def inverted_world(folder, seeds):
    """Scenes labelled the wrong way round, which only training can get right."""
    for part in ("images", "masks", "truth"):
        (folder / part).mkdir(parents=True)
    for seed in seeds:
        photo, mask = layered_scene(seed, (120, 90), shapes=3)
        borders = trace_borders(mask)
        truth = draw_truth_map(borders, (borders.side_ids < borders.side_ids[:, ::-1]).ravel())
        for path, values in (
            (f"images/{seed}", photo),
            (f"masks/{seed}", mask),
            (f"truth/{seed}-1", truth),
        ):
            Image.fromarray(values).save(folder / f"{path}.png")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "start"), [("paper", None), ("fast", None), ("fast", "fast")])
def test_training_learns_the_labels_that_it_is_given(tmp_path, kind, start):
    training, test = (
        inverted_world(tmp_path / "a", range(6)),
        inverted_world(tmp_path / "b", range(6, 12)),
    )
    assert bownership.evaluate(test, kind)["pixel_accuracy"] < 0.5
    model = bownership.train(training, kind, start=start, steps=200 if start else 60)
    assert bownership.evaluate(test, model)["pixel_accuracy"] > 0.75


@pytest.mark.parametrize("kind", ["paper", "fast"])
def test_the_seed_alone_decides_the_model(cli, folder, tmp_path, kind):
    for name, jobs in (("a", 1), ("b", 2)):
        done = cli(
            "train", folder, "-o", f"{name}.npz", "--kind", kind, "--steps", 5, "--jobs", jobs
        )
    assert "Measuring 3 of 3" in done.err
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    assert bownership.label(PHOTO, MASK, tmp_path / "a.npz").model == kind


def test_networks_that_train_side_by_side_end_as_they_do_in_turn(folder, monkeypatch):
    digests = set()
    for cores in (1, 6):
        monkeypatch.setattr("bownership.models.training.available_cores", lambda n=cores: n)
        digests.add(bownership.train(folder, start="fast", steps=2, jobs=1).digest)
    assert len(digests) == 1


def test_masks_alone_train_a_model_that_also_takes_photos(folder, tmp_path):
    for photo in (folder / "images").iterdir():
        photo.unlink()
    model = bownership.train(folder, steps=5)
    bownership.save_model(model, tmp_path / "model")
    assert owners(bownership.label(PHOTO, MASK, tmp_path / "model")) == owners(
        bownership.label(None, MASK, model)
    )


def test_occlusion_is_given_only_by_a_model_that_saw_both_kinds(tmp_path):
    model = bownership.train(inverted_world(tmp_path, [0]), steps=2)
    assert bownership.label(PHOTO, MASK, model).borders[0].occlusion is None


def test_deep_adapts_from_the_shipped_weights(backbone, folder):
    for name in ("astronaut", "camera"):
        (folder / f"annotations/{name}.json").unlink()
    model = bownership.train(folder, start="deep", steps=3)
    assert model.kind == "deep"
    assert model.digest != bownership.load_model("deep").digest
    assert bownership.evaluate(folder, model)["pixel_accuracy"] > 0.8


def test_a_model_from_masks_alone_says_so_and_learns_from_photos_later(cli, folder, tmp_path):
    def probabilities(photo, model):
        return [b.probability for b in bownership.label(photo, MASK, tmp_path / model).borders]

    shutil.rmtree(shutil.copytree(folder, tmp_path / "bare") / "images")
    assert "looks only at masks" in cli("train", "bare", "-o", "a.npz", "--steps", 5).out
    assert (
        "only at masks"
        not in cli("train", folder, "-o", "b.npz", "--start", "a.npz", "--steps", 20).out
    )
    assert probabilities(PHOTO, "a.npz") == probabilities(255 - pixels(PHOTO), "a.npz")
    assert probabilities(PHOTO, "b.npz") != probabilities(255 - pixels(PHOTO), "b.npz")


def test_new_groups_of_cues_start_with_no_effect():
    fast, image = bownership.load_model(), read_image(PHOTO, MASK)
    cues = measure_cues(fast.cues, image.borders, image.photo)
    fewer = {key: rows for key, rows in fast.scaling.items() if key[1] not in ("colour", "texture")}
    weights = initial_weights(network.weight_shapes(fast.size, fewer), np.random.default_rng(0))
    before = run_network(Run(weights), prepare_inputs([cues], fewer, [()]))
    wider = Run(widened(weights, fewer, fast.scaling))
    after = run_network(wider, prepare_inputs([cues], fast.scaling, [()]))
    assert after.side == pytest.approx(before.side, abs=1e-4)


def test_training_goes_on_from_a_version_1_model(folder):
    old = ROOT / "tests/released/0.1.0/models/fast.npz"
    model = bownership.train(folder, start=old, steps=2, jobs=1)
    assert (model.architecture, model.cues) == ("contour network", bownership.load_model().cues)
    before, after = (bownership.evaluate(folder, each, jobs=1) for each in (old, model))
    assert after["pixel_accuracy"] > before["pixel_accuracy"] - 0.05
