import json
import os
import shutil
from types import SimpleNamespace

import pytest
from PIL import Image

import bownership
from bownership.backbones.dinov2 import Dinov2Small
from bownership.cli import main
from tests.helpers import ROOT, SAMPLES, accepted, layered_scene


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the research data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def backbone():
    pytest.importorskip("transformers", reason="needs the deep extra")
    return Dinov2Small()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def folder(tmp_path):
    """A data folder with the three samples and their labels."""
    return shutil.copytree(SAMPLES, tmp_path / "samples")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command in `tmp_path`. `fails` expects one line of error, and returns it."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert stopped.value.code == code, err
        return SimpleNamespace(out=out, err=err)

    def fails(*arguments):
        [line] = run(*arguments, code=1).err.splitlines()
        return line

    run.fails = fails
    run.json = lambda *arguments: json.loads(run(*arguments, "--json").out)
    return run


@pytest.fixture
def saved(folder):
    """The samples without their labels, and an ownership file with every owner accepted."""
    shutil.rmtree(folder / "annotations")
    result = bownership.label(folder / "images/coffee.jpg", folder / "masks/coffee.png")
    bownership.save(accepted(result), folder / "out/a.json")
    return folder / "out/a.json"


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    """Keeps annotate's secret out of the home folder."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture(scope="session")
def many(tmp_path_factory):
    """A folder of 200 images, and the results of a run that nothing disturbed."""
    root = tmp_path_factory.mktemp("many")
    for seed in range(200):
        for part, values in zip(("images", "masks"), layered_scene(seed), strict=True):
            (root / part).mkdir(exist_ok=True)
            Image.fromarray(values).save(root / part / f"{seed}.png", compress_level=1)
    assert bownership.label_folder(root, root / "calm", jobs=1).done == 200
    return root


def pytest_collection_modifyitems(items):
    for item in items:
        if {"data", "backbone", "cluster"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
