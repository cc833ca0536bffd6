import re
import shutil
import socket
import subprocess
import threading
from types import SimpleNamespace

import pytest
import uvicorn

import bownership
from bownership.annotate.gate import HOST
from bownership.annotate.secret import folder_token
from bownership.annotate.server import build_app
from bownership.annotate.workspace import Workspace
from tests.annotate.tab import Tab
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


@pytest.fixture
def site():
    """As `serve`, but in this process, which is quicker. `scan` starts its look at the folder."""
    started, stop = [], threading.Event()

    def run(work, *arguments):
        started.append(thread := threading.Thread(target=work, args=arguments))
        thread.start()

    def start(folder, scanned=True):
        workspace, token = Workspace(folder, bownership.load_model()), folder_token(folder)
        listener = socket.create_server((HOST, 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        config = uvicorn.Config(build_app(workspace, port, token), log_config=None, ws="none")
        server, root = uvicorn.Server(config), f"http://{HOST}:{port}/"
        run(server.run, [listener])
        run(lambda: setattr(server, "should_exit", stop.wait()))

        def scan():
            run(workspace.survey.run, stop)

        if scanned:
            scan()
            workspace.survey.finished.wait()
        return SimpleNamespace(address=f"{root}?token={token}", root=root, token=token, scan=scan)

    yield start
    stop.set()
    for thread in started:
        thread.join()


@pytest.fixture
def visit(browser, site):
    """Opens a tab on a server, or on a new one for a folder. No tab may have an error."""
    tabs = []

    def open_tab(where, name="", **options):
        server = where if hasattr(where, "address") else site(where)
        tabs.append(Tab(browser, server.address + (name and f"#{name}"), **options))
        tabs[-1].server = server
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.close()
    assert not [error for tab in tabs for error in tab.errors]
