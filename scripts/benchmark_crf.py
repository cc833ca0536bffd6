"""Gives pystruct and our CRF the same graphs, and compares accuracy and time.

Usage: python scripts/benchmark_crf.py DATA PYTHON_WITH_PYSTRUCT

docs/speed.md says how to install pystruct. A graph is one Berkeley image: a node for each labelled
border, with the paper's cues as features, and an edge where two of them meet at a junction.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import scipy.optimize  # noqa: F401  (imported here, so that the import is not timed)

from bownership import crf, load_model
from bownership.cues.paper import measure_pairs
from bownership.datasets.label_files import list_labelled
from bownership.geometry.corners import arm_vectors, wedge_angles
from bownership.geometry.outlines import side_before
from bownership.pipeline.examples import read_example


def image_graph(example):
    """Node features, edges, edge features and labels, as pystruct takes them."""
    borders, targets = example.borders, example.targets
    pairs = measure_pairs(borders, example.photo)
    table = pairs.table(load_model("paper").choices)
    nodes = np.column_stack([table[:, 0] - table[:, 1], pairs.prior[:, 0]])[borders.pair]
    used = (targets.owner_weight > 0.2) & (np.abs(targets.first_owns - 0.5) > 0.1)
    side, before = np.arange(2 * len(borders)), side_before(borders)
    keep = (before >= 0) & (side >> 1 != before >> 1) & used[side >> 1] & used[before >> 1]
    bend = np.abs(wedge_angles(borders, arm_vectors(borders, 12)) - np.pi)
    links = (
        np.column_stack([np.ones(len(side)), bend]) * np.where((side ^ before) & 1, -1, 1)[:, None]
    )
    edges = (np.cumsum(used) - 1)[np.column_stack([side, before])[keep] >> 1]
    return nodes[used], edges, links[keep], (targets.first_owns[used] < 0.5).astype(np.int64)


def our_graph(nodes, edges, links):
    """The same model: its own weights for each label, and for each two labels."""
    unary = np.einsum("kl,nf->nklf", np.eye(2), nodes).reshape(len(nodes), 2, -1)
    pairwise = np.einsum("kl,ef->eklf", np.eye(4), links).reshape(len(edges), 2, 2, 8)
    return crf.Graph(unary, edges, pairwise)


def run_ours(training, test):
    started = time.perf_counter()
    weights = crf.learn(
        [our_graph(*graph[:3]) for graph in training], [graph[3] for graph in training]
    )
    trained = time.perf_counter()
    decoded = [
        crf.marginals(our_graph(*graph[:3]).potentials(weights)).argmax(axis=1) for graph in test
    ]
    return {
        "train": trained - started,
        "decode": time.perf_counter() - trained,
        "labels": np.concatenate(decoded),
    }


def run_pystruct(training, test, python):
    parts = ("nodes", "edges", "links", "labels")
    arrays = {
        f"{part}{n}": a
        for n, graph in enumerate(training + test)
        for part, a in zip(parts, graph, strict=True)
    }
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "graphs.npz"), **arrays)
        command = [
            python,
            Path(__file__).with_name("crf_reference.py"),
            Path(folder, "graphs.npz"),
            str(len(training)),
        ]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def folder_graphs(folder):
    graphs = (image_graph(read_example(sample)) for sample in list_labelled(folder))
    return [graph for graph in graphs if len(graph[1])]  # pystruct fails on a graph without edges


if __name__ == "__main__":
    training, test = (folder_graphs(Path(sys.argv[1], "berkeley", p)) for p in ("train", "test"))
    truth = np.concatenate([graph[3] for graph in test])
    runs = {"pystruct": run_pystruct(training, test, sys.argv[2]), "ours": run_ours(training, test)}
    for name, run in runs.items():
        print(
            f"{name}: {np.mean(run['labels'] == truth):.1%} of {len(truth)} nodes right; "
            f"trains in {run['train']:.2f} s; decodes in {1000 * run['decode'] / len(test):.2f} ms"
        )
