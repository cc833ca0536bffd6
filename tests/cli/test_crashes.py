"""Each of these gives one true line, and leaves no file behind."""

import os
import subprocess
import sys

import pytest
from PIL import Image

import bownership
from bownership.search.indexing import build_index
from tests.helpers import COMMAND, MASK, PHOTO, pixels
from tests.masks import encodings

resource = pytest.importorskip("resource", reason="needs Unix's limits")


def limited(limit, size, *arguments, cwd):
    done = subprocess.run(
        [*COMMAND, *arguments],
        preexec_fn=lambda: resource.setrlimit(limit, (size, size)),
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert done.returncode == 1, done.stderr
    [line] = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("name", ["a.h5", "a.mat", "a.npz"])
def test_a_full_disk(saved, name):
    arguments = ("export", saved, "--to", "orientation", "-o", name)
    assert f"{name}: cannot be written" in limited(
        resource.RLIMIT_FSIZE, 2048, *arguments, cwd=saved.parent
    )
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on memory")
def test_too_little_memory_for_a_good_file(tmp_path):
    Image.new("RGB", (12000, 12000)).save(tmp_path / "a.png", compress_level=1)
    line = limited(resource.RLIMIT_AS, 700 * 2**20, "label", "--mask", "a.png", cwd=tmp_path)
    assert (line, len(list(tmp_path.iterdir()))) == ("error: a.png: ran out of memory", 1)


def raising(error):
    def fail(*arguments, **options):
        raise error

    return fail


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("CUDA out of memory. Tried to")])
def test_running_out_of_memory_in_the_model(cli, folder, monkeypatch, error):
    monkeypatch.setattr("bownership.models.learned.measure_cues", raising(error))
    assert cli.fails("label", PHOTO, "--mask", MASK) == "error: ran out of memory"
    shown = cli("label", folder, "-o", "out", "--jobs", 1, code=1).err
    assert shown.count(".jpg: ran out of memory\n") == 3


@pytest.mark.parametrize(
    "step",
    [
        "masks.fitting.trace_borders",
        "masks.fitting.repair",
        "masks.partition.flatten",
        "masks.colours.remove_blends",
    ],
)
def test_our_own_fault_is_not_blamed_on_the_file(step, monkeypatch, tmp_path):
    name = "rgb.png" if "blends" in step else "instances.json"
    encodings.LOSSLESS[name](tmp_path / name, pixels(MASK))
    monkeypatch.setattr(f"bownership.{step}", raising(TypeError("ours")))
    with pytest.raises(TypeError, match="ours"):
        bownership.label(PHOTO, tmp_path / name)


def test_our_own_fault_is_not_blamed_on_the_index(folder, monkeypatch):
    monkeypatch.setattr("bownership.search.vectors.colour_and_texture", raising(TypeError("ours")))
    with pytest.raises(TypeError, match="ours"):
        build_index(folder, folder / "a.index", jobs=1)
