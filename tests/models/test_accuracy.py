"""Floors for the shipped weights, so that no change to a cue can quietly spoil them."""

import runpy

import pytest

import bownership
from tests.helpers import every


@pytest.mark.parametrize(
    ("name", "paper", "fast", "mask_alone"),
    [("berkeley", 0.719, 0.90, 0.86), ("nyu", 0.651, 0.92, 0.88)],
)
def test_paper_and_fast(data, name, paper, fast, mask_alone):
    folder = data / name / "test"
    summary = bownership.evaluate(folder, ["fast", "paper"])
    assert summary["pixel_accuracy"] >= fast
    assert summary["calibration_error"] <= 0.03
    by_paper = summary["other_models"][0]["border_accuracy"]
    assert by_paper >= max(paper, summary["prior"]["border_accuracy"])
    assert bownership.evaluate(folder, mask_alone=True)["pixel_accuracy"] >= mask_alone


def test_deep(data, backbone, tmp_path):
    summary = bownership.evaluate(every(3, data / "berkeley/test", tmp_path), "deep", complete=True)
    assert summary["pixel_accuracy"] >= 0.92
    assert summary["calibration_error"] <= 0.035
    assert summary["occlusion_auc"] >= 0.97
    assert summary["long_occlusion_auc"] >= 0.91


def test_fast_on_object_masks(data, tmp_path):
    """Made and scored by programs that share no code with ours."""
    scripts = ("object_masks.py", "score.py")
    making, scoring = (runpy.run_path(data.parent / name) for name in scripts)
    making["convert"](data / "berkeley/test", tmp_path)
    bownership.label_folder(tmp_path / "images", tmp_path / "out", masks=tmp_path / "objects.json")
    assert scoring["score"](tmp_path, tmp_path / "out")["pixel_accuracy"] >= 0.89
