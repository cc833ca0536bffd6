"""The main path in Firefox. Playwright cannot drive a stock build, so this speaks BiDi."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

import bownership
from tests.annotate.client import desk_folder
from tests.annotate.tab import ON_SCREEN
from tests.helpers import wait_until

ENTER = "\ue007"


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.tab = self.ask("browsingContext.create", type="tab")["context"]
        self.ask(
            "browsingContext.setViewport", context=self.tab, viewport={"width": 1280, "height": 800}
        )

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def value(self, script):
        options = {"target": {"context": self.tab}, "awaitPromise": False}
        found = self.ask("script.evaluate", expression=f"JSON.stringify({script})", **options)
        return json.loads(found["result"]["value"])

    def settle(self):
        wait_until(lambda: self.value("document.body.dataset.busy == 'false'"))

    def perform(self, kind, actions):
        self.ask(
            "input.performActions",
            context=self.tab,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )
        self.settle()

    def press(self, keys):
        self.perform(
            "key", [{"type": f"key{way}", "value": key} for key in keys for way in ("Down", "Up")]
        )

    def drag(self, *points):
        places = (map(round, self.value(f"({ON_SCREEN})({list(point)})")) for point in points)
        first, *rest = ({"type": "pointerMove", "x": x, "y": y} for x, y in places)
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self.perform("pointer", [first, down, *rest, up])


@pytest.fixture
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs firefox on the PATH")
    command = [
        program,
        "--headless",
        "--profile",
        tmp_path_factory.mktemp("profile"),
        "--remote-debugging-port=0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_flip_draw_undo_step_and_accept(firefox, site, tmp_path):
    def saved():
        return bownership.load(tmp_path / "annotations/desk.json")

    firefox.ask(
        "browsingContext.navigate",
        context=firefox.tab,
        url=site(desk_folder(tmp_path)).address,
        wait="complete",
    )
    firefox.settle()
    firefox.drag((205, 51))
    assert [(label.owner, label.behind) for label in saved().labels] == [(0, 1)]
    firefox.press("6")
    firefox.drag((20, 195), (60, 195), (60, 230), (20, 230))
    assert 5 in saved().regions
    firefox.press("z")
    assert 5 not in saved().regions
    firefox.press("y1j")
    assert firefox.value("[document.querySelectorAll('.tint').length, photo.getBBox().width]") == [
        2,
        320,
    ]
    time.sleep(0.3)
    firefox.press(ENTER)
    assert {border.status for border in saved().borders} == {"corrected", "accepted"}
    wait_until(
        lambda: firefox.value("[count.textContent, layers.children.length]") == ["1 of 1 done", 6]
    )
