"""Times `deep` on a GPU beside the same machine's processor, and says how far the two agree.

Usage: python scripts/benchmark_gpu.py DATA
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmark_inputs import arrays, berkeley
from timing import call, each, show

import bownership

DEVICES = ("cuda", "cpu")


def compare(name, time_on):
    gpu, processor = (time_on(device)[0] for device in DEVICES)
    show(name, (gpu, 0), "The processor", (processor, 0))


def main(data):
    folder, images = data / "berkeley/test", arrays(berkeley(data, 10))
    photos = [row[:1] for row in images]
    model = partial(bownership.load_model, "deep", None)

    def whole_folder(device):
        with tempfile.TemporaryDirectory() as output:
            bownership.label_folder(folder, output, model(device))

    def edges(device):
        return partial(bownership.edges, model=bownership.load_edge_model("deep", None, device))

    def train_edges(device):
        bownership.train(folder, "edges", steps=40, device=device)

    compare("`label`", lambda on: each(partial(bownership.label, model=model(on)), images))
    compare("`label FOLDER`", lambda on: call(partial(whole_folder, on), 1, len(berkeley(data))))
    compare("Photo alone", lambda on: each(partial(bownership.label, model=model(on)), photos, 1))
    compare("`edges`", lambda on: each(edges(on), photos))
    compare("`train --kind edges --steps 40`", lambda on: call(partial(train_edges, on), 1))
    for device in DEVICES:
        print(device, bownership.evaluate(folder, model(device))["pixel_accuracy"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
