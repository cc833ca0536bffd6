import json
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.core.truth_map import draw_truth_map
from bownership.files.archive import SHIPPED, read_archive, write_archive
from bownership.geometry.borders import trace_borders
from tests.helpers import MASK, PHOTO, layered_scene, owners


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
    model = bownership.train(folder, start="deep", steps=3)
    assert model.kind == "deep"
    assert model.digest != bownership.load_model("deep").digest
    assert bownership.evaluate(folder, model)["pixel_accuracy"] > 0.8


def test_shipped_models_are_small_and_hold_only_arrays():
    assert (SHIPPED / "fast.npz").stat().st_size < 10_000_000
    for path in SHIPPED.iterdir():
        with np.load(path, allow_pickle=False) as archive:
            assert json.loads(archive["settings.json"].tobytes())["version"] == 1
            assert all(archive[name].dtype.kind in "fu" for name in archive)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda settings, arrays: settings.update(version=2), "has version 2"),
        (lambda settings, arrays: settings.update(kind="slow"), "unknown kind"),
        (lambda settings, arrays: settings.update(networks=10**9), "more layers"),
        (lambda settings, arrays: arrays.pop("network0/odd"), "weights of a fast model"),
        (lambda settings, arrays: arrays.update(crf=np.zeros(3)), "weights of a fast model"),
        (lambda settings, arrays: arrays.update(crf=arrays["crf"] * np.nan), "not finite"),
        (lambda settings, arrays: arrays.update(crf=np.array([print])), "Object arrays"),
    ],
)
def test_a_model_file_is_checked(tmp_path, spoil, message):
    settings, arrays = read_archive(SHIPPED / "fast.npz", "model", 1, 10**8)
    spoil(settings, arrays)
    write_archive(tmp_path / "bad.npz", "model", 1, settings, arrays)
    with pytest.raises(bownership.ModelError, match=f"bad.npz.*{message}"):
        bownership.load_model(tmp_path / "bad.npz")


def test_another_archive_is_no_model(tmp_path):
    ZipFile(tmp_path / "other.zip", "w").close()
    with pytest.raises(bownership.BownershipError, match="is not a bownership model"):
        bownership.load_model(tmp_path / "other.zip")
