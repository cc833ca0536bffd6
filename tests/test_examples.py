"""The worked examples run as written, and the docs' links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.annotate.client import Client
from tests.helpers import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "annotations/README.md"]
_, *EXAMPLES = (ROOT / "docs/examples.md").read_text().split("\n## ")


def shape_of(text):
    """Figures may differ in their last digit between processors."""
    return " ".join(re.sub(r"[-+]?\d[\d.]*", "0", text).split())


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda text: text.split()[0])
def test_an_example_runs_and_prints_what_it_shows(example, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), os.pathsep)
    printed = ""
    for language, code in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", example):
        if language == "text":
            assert shape_of(code) in shape_of(printed)
        elif code.startswith("bownership annotate"):  # a person's step
            Client(tmp_path / code.split()[2]).do("accept")
        else:
            command = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}[language]
            printed = subprocess.check_output([*command, code], cwd=tmp_path, text=True)
    for made in re.findall(r"(?m) -o ([\w.]+)", example):
        assert (tmp_path / made).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_has_its_file_and_heading(page):
    text = page.read_text()
    for name, anchor in re.findall(r"(?:\]\(|src=\")(?!http)([^)#\"]*)#?([\w-]*)", text):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
