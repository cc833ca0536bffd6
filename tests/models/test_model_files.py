import re
from zipfile import ZipFile

import numpy as np
import pytest

import bownership
from bownership.backbones.dinov2 import Dinov2Small
from bownership.cues.groups import CUE_GROUPS, CueGroup
from bownership.files.archive import SHIPPED, encode_archive, read_archive
from bownership.models.kinds import KIND_CUES
from tests.helpers import MASK, PHOTO


def test_shipped_models_are_small_and_hold_only_arrays():
    assert (SHIPPED / "fast.npz").stat().st_size < 10_000_000
    for path in SHIPPED.iterdir():
        with np.load(path, allow_pickle=False) as archive:
            assert all(archive[name].dtype.kind in "fu" for name in archive)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda settings, arrays: settings.update(version=3), "has version 3"),
        (lambda settings, arrays: settings.update(kind="slow"), "unknown kind"),
        (lambda settings, arrays: settings.update(networks=10**9), "more layers"),
        (lambda settings, arrays: settings["cues"].append("smell"), "cues 'smell'.*later"),
        (lambda settings, arrays: settings["cues"].remove("colour"), "weights of a fast model"),
        (lambda settings, arrays: settings["cues"].append("backbone"), "lists other cues"),
        (lambda settings, arrays: settings.update(architecture="new"), "architecture 'new'"),
        (
            lambda settings, arrays: settings.update(
                backbones=[Dinov2Small().record() | {"revision": "abc"}]
            ),
            "dinov2-small at revision abc",
        ),
        (lambda settings, arrays: arrays.pop("network0/odd"), "weights of a fast model"),
        (lambda settings, arrays: arrays.update(crf=np.zeros(3)), "weights of a fast model"),
        (lambda settings, arrays: arrays.update(crf=arrays["crf"] * np.nan), "not finite"),
        (lambda settings, arrays: arrays.update(crf=np.array([print])), "Object arrays"),
    ],
)
def test_a_model_file_is_checked(tmp_path, spoil, message):
    settings, arrays = read_archive(SHIPPED / "fast.npz", "model", 2, 10**8)
    spoil(settings, arrays)
    (tmp_path / "bad.npz").write_bytes(encode_archive("model", 2, settings, arrays))
    with pytest.raises(bownership.ModelError, match=f"bad.npz.*{message}"):
        bownership.load_model(tmp_path / "bad.npz")


def test_another_archive_is_no_model(tmp_path):
    ZipFile(tmp_path / "other.zip", "w").close()
    with pytest.raises(bownership.BownershipError, match="is not a bownership model"):
        bownership.load_model(tmp_path / "other.zip")


def test_a_model_file_describes_itself():
    settings, _ = read_archive(SHIPPED / "deep.npz", "model", 2, 10**8)
    assert (settings["architecture"], settings["cues"][-1]) == ("contour network", "edges")
    assert [each["name"] for each in settings["backbones"]] == ["dinov2-small", "sam2.1-hiera-tiny"]
    assert all(re.fullmatch("[0-9a-f]{40}", each["revision"]) for each in settings["backbones"])


def test_a_new_group_of_cues_leaves_older_models_alone_and_trains(monkeypatch, folder, tmp_path):
    measured = []

    def areas(image):
        measured.append(image)
        return [np.log(image.borders.regions.areas)[None]]

    before = [border.probability for border in bownership.label(PHOTO, MASK).borders]
    monkeypatch.setitem(CUE_GROUPS, "area", CueGroup({"region": 1}, areas))
    monkeypatch.setitem(KIND_CUES, "fast", (*KIND_CUES["fast"], "area"))
    after = bownership.label(PHOTO, MASK, SHIPPED / "fast.npz").borders
    assert ([border.probability for border in after], measured) == (before, [])
    bownership.save_model(bownership.train(folder, start="fast", steps=2, jobs=1), tmp_path / "new")
    assert "area" in bownership.label(PHOTO, MASK, tmp_path / "new", explain=True).borders[0].cues
