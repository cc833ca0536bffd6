import json
import shutil
from types import SimpleNamespace

import pytest

from bownership.backbones.dinov2 import Dinov2Small
from bownership.cli import main
from tests.helpers import ROOT, SAMPLES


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
