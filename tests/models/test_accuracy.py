"""Floors for the shipped weights, so that no change to a cue can quietly spoil them."""

import pytest

import bownership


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


def test_deep(data, backbone):
    summary = bownership.evaluate(data / "berkeley/test", "deep", complete=True)
    assert summary["pixel_accuracy"] >= 0.93
    assert summary["calibration_error"] <= 0.03
    assert summary["occlusion_auc"] >= 0.95
