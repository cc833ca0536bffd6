"""Measures time and memory, and prints a row of the table in docs/speed.md."""

import statistics
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np

COMMAND = [Path(sys.executable).with_name("bownership")]
# A child's peak memory starts at its parent's, so a small Python starts and measures each command.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[2:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
assert code == int(sys.argv[1]), sys.argv
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - started, peak / (1e6 if sys.platform == "darwin" else 1e3))
"""


def call(work, repeats=5, items=1):
    """Median seconds for each item, and the peak of NumPy's and Python's memory in MB."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds) / items, peak


def each(work, rows, repeats=3):
    def run():
        for row in rows:
            work(*row)

    return call(run, repeats, len(rows))


def process(command, repeats=1, code=0):
    """Median seconds, and the peak resident memory of its largest process in MB."""
    launch = [sys.executable, "-c", LAUNCHER, str(code), *map(str, command)]
    runs = [subprocess.check_output(launch).split() for _ in range(repeats)]
    return tuple(np.median(np.array(runs, float), axis=0))


def command(*arguments, repeats=1, code=0):
    return process([*COMMAND, *arguments], repeats, code)


def show(name, ours, reference="", theirs=None):
    cells = [name, f"{1000 * ours[0]:,.1f} ms", f"{ours[1]:,.0f} MB" * bool(ours[1]), reference]
    cells += [f"{1000 * theirs[0]:,.1f} ms", f"{ours[0] / theirs[0]:.2f}"] if theirs else ["", ""]
    print("|", " | ".join(cells), "|", flush=True)
