import json
import os
import subprocess
import sys
import threading
import time

import pytest

from bownership.workers.cluster import run_on_cluster
from tests.helpers import COMMAND, contents, wait_until

distributed = pytest.importorskip("distributed", reason="needs the dask extra")

# Loaded by each worker. Reading 33.png kills it, as the system does when memory runs out.
KILLER = """
import os
from bownership.datasets.samples import Sample
Sample.read = lambda sample, read=Sample.read: os._exit(1) if sample.name == "33" else read(sample)
"""


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes, self.file = folder, [], folder / "address"
        self.scheduler = self._dask("scheduler", "--port", "0")
        wait_until(lambda: self.file.exists() and self.file.read_text().endswith("}"))
        self.address = json.loads(self.file.read_text())["address"]

    def worker(self, *options):
        return self._dask("worker", "--nthreads", "1", *options)

    def label(self, folder, output):
        command = [*COMMAND, "label", ".", "-o", output, "--scheduler", self.address]
        return self._start(command, cwd=folder, stderr=subprocess.PIPE, text=True)

    def _dask(self, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", self.file]
        once = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1"}
        return self._start(command, cwd=self.folder, stderr=subprocess.DEVNULL, env=once)

    def _start(self, command, **options):
        self.processes.append(subprocess.Popen(command, **options))
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path):
    yield (started := Cluster(tmp_path))
    for process in started.processes:
        process.kill()
        process.communicate()


def wait_for_results(folder):
    wait_until(lambda: len(list(folder.glob("*.json"))) > 20)


def test_losing_a_worker_gives_the_same_results(cluster, many):
    first, _ = (cluster.worker("--no-nanny") for _ in range(2))
    run = cluster.label(many, "lost-worker")
    wait_for_results(many / "lost-worker")
    first.kill()
    assert (run.communicate(timeout=120)[1], run.returncode) == ("", 0)
    assert contents(many / "lost-worker") == contents(many / "calm")


def test_losing_the_scheduler_gets_one_line(cluster, many):
    cluster.worker("--no-nanny")
    run = cluster.label(many, "lost-scheduler")
    wait_for_results(many / "lost-scheduler")
    cluster.scheduler.kill()
    [line] = run.communicate(timeout=120)[1].splitlines()
    assert ("the Dask scheduler was lost" in line, run.returncode) == (True, 1)


def test_an_image_that_kills_its_workers_is_named_and_the_rest_go_on(cluster, many, tmp_path):
    (tmp_path / "killer.py").write_text(KILLER)
    cluster.worker("--preload", tmp_path / "killer.py")
    [line] = cluster.label(many, "killer").communicate(timeout=120)[1].splitlines()
    assert line.endswith("33.png: its worker was killed, perhaps for memory")
    assert contents(many / "calm").keys() - contents(many / "killer").keys() == {"33.json"}


def test_workers_that_join_late_all_get_work(cluster):
    def slow(batch):
        time.sleep(0.3)
        return [threading.get_ident()]

    cluster.worker("--no-nanny")
    results = run_on_cluster(slow, range(300), 1, cluster.address, None)
    next(results)
    cluster.worker("--no-nanny", "--nthreads", "30")
    assert len(set(results)) > 25
