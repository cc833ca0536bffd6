"""Times every command and library call beside a reference, in one run, with peak memory.

Usage: python scripts/benchmark.py DATA [PART...]

The parts are the functions in each module's PARTS; with none named, all run.
It needs Linux or macOS.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import benchmark_companions
import benchmark_exports
import benchmark_labelling
import benchmark_learning

MODULES = (benchmark_labelling, benchmark_exports, benchmark_learning, benchmark_companions)

if __name__ == "__main__":
    data = Path(sys.argv[1]).resolve()
    print("| Work | Time | Memory | Reference | Its time | Ratio |\n|---|--:|--:|---|--:|--:|")
    # PyTorch comes last, since it does not survive a fork.
    parts = [part for module in MODULES for part in module.PARTS]
    for part in sorted(parts, key=lambda part: part is benchmark_labelling.deep):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
                part(data)
