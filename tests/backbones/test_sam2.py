import numpy as np
import pytest

import bownership
from bownership.backbones.base import Backbone
from bownership.backbones.sam2 import Sam2Tiny
from bownership.detectors.head import EdgeHead
from bownership.files.images import read_photo
from tests.helpers import PHOTO


def test_at_sams_own_size_the_masks_are_the_librarys(backbone):
    import torch

    sam, photo = Sam2Tiny(), read_photo(PHOTO).image.resize((1024, 1024))
    points = np.array([[0.5, 0.35], [0.2, 0.7]])
    masks, quality = sam.masks(sam.features([photo], 1024)[0], points)
    with torch.no_grad():
        theirs = sam.network()(
            pixel_values=torch.tensor(sam.pixels(photo, 1024))[None].to(sam.network().device),
            input_points=torch.tensor(1024 * points[None, :, None] - 0.5).float(),
        )
    assert np.mean((masks > 0) == (theirs.pred_masks[0].cpu().numpy() > 0)) > 0.99
    assert quality == pytest.approx(theirs.iou_scores[0].cpu().numpy(), abs=0.05)


@pytest.mark.parametrize("route", ["label", "command", "folder", "annotate"])
def test_each_network_runs_once_for_a_photo_alone(backbone, route, cli, tmp_path, monkeypatch):
    from bownership.annotate.workspace import Workspace

    runs, tensors = [], Backbone.tensors
    monkeypatch.setattr(Backbone, "tensors", lambda b, p: runs.append(b.name) or tensors(b, p))
    scores = EdgeHead.scores
    monkeypatch.setattr(EdgeHead, "scores", lambda *given: runs.append("head") or scores(*given))
    (tmp_path / "photos").mkdir()
    (photo := tmp_path / "photos/a.jpg").write_bytes(PHOTO.read_bytes())
    {
        "label": lambda: bownership.label(photo, None, "deep"),
        "command": lambda: cli("label", photo, "--model", "deep"),
        "folder": lambda: bownership.label_folder("photos", "out", "deep"),
        "annotate": lambda: Workspace(photo.parent, bownership.load_model("deep")).open("a"),
    }[route]()
    assert sorted(runs) == ["dinov2-small", "head", "sam2.1-hiera-tiny"]


def test_one_folder_can_hold_both_backbones(backbone, tmp_path):
    shipped = bownership.load_edge_model("deep")
    for each in shipped.backbones:
        each.network().save_pretrained(tmp_path / each.name)
    local = bownership.load_edge_model("deep", tmp_path)
    assert [each.network().name_or_path for each in local.backbones] == [
        str(tmp_path / name) for name in local.backbone_names
    ]
    assert np.array_equal(*(bownership.edges(PHOTO, model).edge for model in (shipped, local)))


def test_a_first_download_says_its_size(backbone, monkeypatch, capsys):
    import huggingface_hub

    from bownership.backbones.runtime import _download

    Sam2Tiny().network()
    capsys.readouterr()
    _download(Sam2Tiny.checkpoint)
    assert not capsys.readouterr().err
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    _download(Sam2Tiny.checkpoint)
    assert "facebook/sam2.1-hiera-tiny (156 MB)" in capsys.readouterr().err
