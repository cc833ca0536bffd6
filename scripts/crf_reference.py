"""Trains pystruct on the graphs from benchmark_crf.py. It runs on Python 3.6."""

import json
import sys
import time

import numpy as np
from pystruct.learners import OneSlackSSVM
from pystruct.models import EdgeFeatureGraphCRF

with np.load(sys.argv[1]) as stored:
    count = len(stored.files) // 4
    graphs = [
        tuple(stored[f"{part}{n}"] for part in ("nodes", "edges", "links")) for n in range(count)
    ]
    labels = [stored[f"labels{n}"] for n in range(count)]
training = int(sys.argv[2])
model = EdgeFeatureGraphCRF(inference_method="ad3")
learner = OneSlackSSVM(model, C=0.1, tol=0.1, max_iter=1000, inference_cache=50)
started = time.perf_counter()
learner.fit(graphs[:training], labels[:training])
trained = time.perf_counter()
decoded = learner.predict(graphs[training:])
seconds = {"train": trained - started, "decode": time.perf_counter() - trained}
print(json.dumps({**seconds, "labels": np.concatenate(decoded).tolist()}))
