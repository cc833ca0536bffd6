import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import bownership
from bownership.core.labelling import Labelling
from bownership.metrics.accuracy import ModelScore, ScoredImage, count_right
from bownership.metrics.resampling import resampled_interval
from bownership.metrics.summary import change, figures
from bownership.reports.accuracy_table import rows
from tests.helpers import MASK, PHOTO, SAMPLES, every


def test_a_pair_needs_five_pixels_and_a_majority():
    front, back = np.repeat([[1, 2], [2, 1], [1, 3], [4, 3]], [3, 3, 5, 4], axis=0).T
    right = np.array([1, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 1], bool)
    assert count_right(Labelling(np.zeros((15, 2)), front, back, right | True), right).tolist() == [
        10,
        15,
        1,
        2,
    ]


def test_the_table_has_scenes_folders_intervals_and_the_prior(cli, folder, tmp_path):
    summary = cli.json("evaluate", folder, SAMPLES, "--model", "fast", "--model", "paper")
    assert sum(group["borders"] for group in summary["scenes"].values()) == summary["borders"]
    assert [group["images"] for group in summary["folders"].values()] == [3, 3]
    assert summary["border_accuracy"] == pytest.approx(
        summary["correct"] / summary["borders"], abs=1e-4
    )
    low, high = summary["pixel_interval"]
    assert summary["prior"]["pixel_accuracy"] < low <= summary["pixel_accuracy"] <= high <= 1
    assert summary["other_models"][0]["model"] == "paper"


def test_degrade_measures_falling_quality_and_plots_it(cli, folder, tmp_path):
    for name in ("camera", "astronaut"):
        (folder / "annotations" / f"{name}.json").unlink()
    found = bownership.evaluate(folder, degrade=True, plot=tmp_path / "plot.svg")["degraded"]
    for damage in ("jpeg", "blur", "noise"):
        quality = [row["ssim"] for row in found if row["damage"] == damage]
        assert 1 > quality[0] > quality[1] > quality[2] > quality[3] > 0
    assert "JPEG quality 5" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize("name", ["berkeley", "nyu"])
def test_it_agrees_with_the_reference_scorer(cli, data, name, tmp_path):
    folder = every(6 if name == "nyu" else 1, data / name / "test", tmp_path / name)
    cli("label", folder, "-o", "out")
    command = [sys.executable, data.parent / "score.py", folder, "out"]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    ours = cli.json("evaluate", folder)
    assert (ours["pixels"], ours["borders"]) == (theirs["pixels"], theirs["borders"])
    for measure in ("pixel_accuracy", "border_accuracy"):
        assert ours[measure] == pytest.approx(theirs[measure], abs=5e-4)


def test_the_degrade_option_prints_a_table_and_draws_a_plot(cli, folder, tmp_path):
    for name in ("camera", "astronaut"):
        (folder / "annotations" / f"{name}.json").unlink()
    shown = cli("evaluate", folder, "--degrade").out
    assert (
        len(re.findall(r"(?m)^(JPEG|blur|noise) .* 0\.\d{3} +[\d.]+ +[+-][\d.]+ +-$", shown)) == 12
    )
    assert "blur of 8 px" in (tmp_path / "degrade.svg").read_text()
    assert "--degrade changes the photos, which --mask-alone" in cli.fails(
        "evaluate", folder, "--degrade", "--mask-alone"
    )


def test_mask_alone_scores_as_a_folder_without_photos_does(cli, folder):
    with_photos, withheld = (cli.json("evaluate", folder, *o) for o in ([], ["--mask-alone"]))
    shutil.rmtree(folder / "images")
    bare = cli.json("evaluate", folder)
    assert bare["folders"] == withheld["folders"] != with_photos["folders"]
    assert "The photos were withheld" in withheld["read"][-1]
    assert "has no photos, which --degrade needs" in cli.fails("evaluate", folder, "--degrade")


def test_images_without_a_scene_are_named(cli, folder):
    result = bownership.load(path := folder / "annotations/camera.json")
    result.scene = None
    bownership.save(result, path, force=True)
    assert (
        "No scene is given for 1 image, counted only under all: camera."
        in cli("evaluate", folder).out
    )


def scores(*counts):
    return [
        ModelScore(
            np.array(each), *[np.zeros(0)] * 2, None, np.zeros((0, 2), int), *[np.zeros(0)] * 2
        )
        for each in counts
    ]


def test_a_percentage_is_rounded_once():
    [score] = scores((28, 34, 28, 34))
    found = figures([ScoredImage("a", None, "", None, {"m": score}, 1, None, 1)], "m")
    assert rows(found | {"scenes": {}, "folders": {}}) == [
        ["all", "34", "28", "82.4", "-", "82.4", "-"]
    ]


def test_the_interval_of_a_change_leaves_out_how_much_images_differ():
    before = [(right, 100, 1, 1) for right in range(10, 90, 4)]
    steady = change(scores(*before), scores(*((r + 2, *rest) for r, *rest in before)))
    assert [steady["pixel_change"], *steady["pixel_change_interval"]] == pytest.approx([0.02] * 3)
    noisy = [(right + (9 if n % 2 else -5), *rest) for n, (right, *rest) in enumerate(before)]
    low, high = change(scores(*before), scores(*noisy))["pixel_change_interval"]
    assert (low, high) == pytest.approx((0.02 - 0.031, 0.02 + 0.031), abs=0.008)


@pytest.mark.parametrize("images", [2, 3, 5, 20])
def test_an_interval_holds_the_true_figure_however_few_the_images(images, monkeypatch):
    monkeypatch.setattr("bownership.metrics.resampling.RESAMPLES", 100)
    rng, held = np.random.default_rng(images), []
    for _ in range(150):
        counts = np.column_stack([rng.beta(16, 4, images), np.ones(images)])
        low, high = resampled_interval(counts, lambda total: total[0] / total[1])
        assert 0 <= low < high <= 1
        held.append(low <= 0.8 <= high)
    assert 0.87 < np.mean(held) < 0.99


def test_owners_names_a_table_and_complete_makes_its_blanks_examples(cli, folder, tmp_path):
    shutil.rmtree(folder / "annotations")
    (folder / "owners.csv").write_text("image,region_a,region_b,owner\ncoffee,2,3,2\n")
    (tmp_path / "mine.csv").write_text("image,region_a,region_b,owner\ncoffee,2,3,3\n")
    assert cli.json("evaluate", folder)["border_accuracy"] == 0
    for option, knows in (([], False), (["--complete"], True)):
        summary = cli.json("evaluate", folder, "--owners", "mine.csv", *option)
        assert (summary["border_accuracy"], summary["occlusion_auc"] is not None) == (1, knows)
        cli("train", folder, "--owners", "mine.csv", "-o", "a.npz", "--steps", 2, *option)
        assert (bownership.label(PHOTO, MASK, "a.npz").borders[0].occlusion is not None) == knows
