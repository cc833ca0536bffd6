from dataclasses import replace

import numpy as np
import pytest

import bownership
from tests.helpers import PHOTO


@pytest.mark.parametrize("name", ["fast", "deep"])
def test_a_saved_model_is_the_same_model(name, tmp_path):
    model = bownership.load_edge_model(name)
    bownership.save_model(model, tmp_path / "a.npz")
    again = bownership.load_edge_model(tmp_path / "a.npz")
    assert (again.digest, again.backbone_names) == (model.digest, model.backbone_names)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: {"widths": model.widths[:-1]}, "does not have the weights"),
        (lambda model: {"widths": ()}, "does not have the weights"),
        (
            lambda model: {"weights": {k: v * np.nan for k, v in model.weights.items()}},
            "not finite",
        ),
    ],
)
@pytest.mark.parametrize("name", ["fast", "deep"])
def test_a_damaged_model_is_refused(name, change, cause, tmp_path):
    model = bownership.load_edge_model(name)
    bownership.save_model(replace(model, **change(model)), tmp_path / "a.npz")
    with pytest.raises(bownership.ModelError, match=cause):
        bownership.load_edge_model(tmp_path / "a.npz")


def test_the_two_kinds_of_model_are_not_taken_for_each_other(cli):
    bownership.save_model(bownership.load_edge_model("fast"), "edges.npz")
    bownership.save_model(bownership.load_model("paper"), "paper.npz")
    assert "edge model" in cli.fails("label", PHOTO, "--model", "edges.npz")
    assert "edge model" in cli.fails("edges", PHOTO, "--model", "paper.npz")
    assert "fast, deep" in cli.fails("edges", PHOTO, "--model", "paper")
