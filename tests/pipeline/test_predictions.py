"""Scoring other people's ownership files, edge maps and functions."""

import json
import runpy
import shutil
from dataclasses import replace

import h5py
import numpy as np
import pytest
from scipy import ndimage
from scipy.io import savemat

import bownership
from bownership.exports.orientation import encode_maps
from bownership.metrics.edge_matching import THRESHOLDS
from tests.annotate.client import plain_folder
from tests.helpers import accepted, boxes, every

MEASURES = ("edge", "oriented", "strict")


@pytest.fixture
def square(tmp_path):
    """A data folder in which a square is in front, and its true maps."""
    folder = plain_folder(tmp_path / "data", boxes((1, 40, 30, 160, 110), size=(200, 150)))
    result = accepted(bownership.label(folder / "images/a.png", folder / "masks/a.png"))
    bownership.export(result, "map", folder / "truth/a-1.png")
    return folder, bownership.to_array(result, "orientation")


def put(path, maps):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(encode_maps(np.asarray(maps), path.suffix))
    return path.parent


def ods(summary):
    return [summary[measure]["ods"] for measure in MEASURES]


def test_our_own_results_score_as_their_model_does_and_a_missing_one_is_wrong(
    cli, folder, tmp_path
):
    cli("label", folder, "-o", "out", "--jobs", 1)
    both = cli.json("evaluate", folder, "--model", "fast", "--predictions", "out", "--jobs", 1)
    [theirs] = both["other_models"]
    assert (theirs["pixel_change"], theirs["border_change_interval"]) == (0, [0, 0])
    assert theirs["calibration_error"] == pytest.approx(both["calibration_error"], abs=1e-3)
    (tmp_path / "out/coffee.json").unlink()
    fewer = cli.json("evaluate", folder, "--predictions", "out", "--report", "report", "--jobs", 1)
    assert (fewer["pixels"], fewer["pixel_accuracy"] < 0.8) == (both["pixels"], True)
    assert "out has nothing for 1 image, counted as all missed: coffee." in fewer["read"]


def test_functions_are_scored_and_compared(square):
    def flipped(photo, mask):
        result = bownership.label(photo, mask)
        return replace(result, borders=[replace(b, owner=b.behind) for b in result.borders])

    folder, maps = square
    found = bownership.evaluate(folder, predictions=[bownership.label, flipped])
    assert (found["pixel_accuracy"], found["other_models"][0]["pixel_change"]) == (1, -1)
    turned = [lambda photo: maps, lambda photo: (maps[0], maps[1] + np.pi)]
    found = bownership.evaluate(folder, predictions=turned, photo_alone=True)
    assert ods(found) == pytest.approx([1, 1, 1], abs=0.02)
    assert ods(found["other_models"][0]) == pytest.approx([1, 0, 0], abs=0.02)


def test_the_published_recall_ignores_orientation(square):
    folder, (edge, angle) = square
    angle[:, 100:] += np.pi
    found = bownership.evaluate(folder, predictions=lambda photo: (edge, angle), photo_alone=True)
    assert ods(found) == pytest.approx([1, 2 / 3, 1 / 2], abs=0.02)


def test_every_format_and_kind_of_truth_gives_the_same(square, tmp_path):
    folder, maps = square
    folders = [put(tmp_path / ending / f"a.{ending}", maps) for ending in ("npz", "h5", "mat")]
    folders += [tmp_path / "doobnet", tmp_path / "v7.3"]
    for each in folders[-2:]:
        each.mkdir()
    savemat(folders[-2] / "a.mat", {"edge_ori": {"edge": maps[0], "ori": maps[1]}})
    with h5py.File(folders[-1] / "a.mat", "w") as file:
        file["edge_ori/edge"], file["edge_ori/ori"] = maps[0].T, maps[1].T
    found = bownership.evaluate(folder, predictions=folders)
    assert [ods(each) for each in found["other_models"]] == [ods(found)] * 4
    bare = shutil.copytree(folder, tmp_path / "bare", ignore=shutil.ignore_patterns("masks"))
    shutil.rmtree(folder / "truth")
    (folder / "owners.csv").write_text("image,region_a,region_b,owner\na,0,1,1\n")
    for each in (bare, folder):
        assert ods(bownership.evaluate(each, predictions=folders[0])) == ods(found)


def test_the_command_prints_the_measures_and_plots_the_published_figures(cli, square, tmp_path):
    folder, maps = square
    put(tmp_path / "<theirs>/a.npz", maps)
    shown = cli(
        "evaluate", folder, "--predictions", "<theirs>", "--model", "fast", "--model", "paper"
    ).out
    assert ("recall ignores orientation" in shown, shown.count("\nstrict ")) == (True, 3)
    assert "OPNet 0.622" in (tmp_path / "curves.svg").read_text()
    cli("evaluate", folder, "--predictions", "<theirs>", "--report", "report")
    page = (tmp_path / "report/index.html").read_text()
    assert (page.count("<svg"), "<theirs>" in page) == (3, False)


def test_bad_predictions_get_one_line(cli, square, tmp_path):
    folder, maps = square

    def fault(*options):
        return cli.fails("evaluate", folder, "--predictions", "out", *options)

    assert "no such folder" in fault()
    put(tmp_path / "out/b.npz", maps)
    assert "has no NAME.json" in fault()
    for wrong, cause in (
        (maps[:, ::2], "200 x 75, but the labels are 200 x 150"),
        (9 * maps, "0 to 9"),
    ):
        put(tmp_path / "out/a.npz", wrong)
        assert cause in fault()
    np.savez(tmp_path / "out/a.npz", edge=maps[0])
    assert "a.npz: needs 'edge' and 'orientation'" in fault()
    assert "are for models" in fault("--degrade")
    (tmp_path / "out/a.npz").rename(tmp_path / "out/a.mat")
    assert "out/a.mat: " in fault()
    (tmp_path / "out/a.mat").unlink()
    cli("label", folder / "images/a.png", "-o", "out/a.json")
    assert "add --photo-alone" in fault()
    assert (
        cli.json("evaluate", folder, "--predictions", "out", "--photo-alone")["edge"]["ods"] > 0.8
    )


def test_it_agrees_with_the_reference_scorer_on_soft_edges(data, cli, tmp_path):
    folder = every(50, data / "berkeley/test", tmp_path / "data")
    for photo in (folder / "images").iterdir():
        found = bownership.edges(photo)
        soft = ndimage.gaussian_filter(found.edge * np.exp(1j * found.orientation), 1)
        put(tmp_path / "out" / f"{photo.stem}.npz", [np.minimum(1, 2 * abs(soft)), np.angle(soft)])
    score = runpy.run_path(data.parent / "score_edges.py")["score"]
    score.__globals__["THRESHOLDS"] = THRESHOLDS  # it takes only every third
    theirs = score(folder, tmp_path / "out")
    ours = json.loads(cli("evaluate", folder, "--predictions", "out", "--json").out)
    for measure in MEASURES:
        assert {name: ours[measure][name] for name in theirs[measure]} == pytest.approx(
            theirs[measure], abs=0.002
        )
