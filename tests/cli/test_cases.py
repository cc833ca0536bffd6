"""Small inputs that are modelled on public bug reports, each with its own check."""

import runpy
import subprocess
from contextlib import chdir

import pytest

from bownership.cli import main


def test_every_case_is_read_rightly_or_refused(data, monkeypatch, capsys):
    def in_this_process(command, cwd, **_):
        with chdir(cwd), pytest.raises(SystemExit) as stopped:
            main(list(map(str, command[1:])))
        return subprocess.CompletedProcess(command, stopped.value.code, *capsys.readouterr())

    cases = data.parent / "cases"
    monkeypatch.setattr(subprocess, "run", in_this_process)
    assert runpy.run_path(cases / "check.py")["failures"](cases) == ([], 48)
