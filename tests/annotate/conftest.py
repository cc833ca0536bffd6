import os
import re
import shutil
import subprocess

import pytest

from tests.helpers import COMMAND


@pytest.fixture
def fresh(folder):
    """The samples without their labels."""
    shutil.rmtree(folder / "annotations")
    return folder


@pytest.fixture
def serve():
    """Starts `bownership annotate`, and returns its process with its `address` and `token`."""
    started = []

    def start(folder, *options):
        command = [*COMMAND, "annotate", folder, "--no-browser", *options]
        started.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        found = re.search(r"(http://127\.0\.0\.1:\d+/)\?token=(\w+)", process.stdout.readline())
        process.address, process.root, process.token = found[0], found[1], found[2]
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
