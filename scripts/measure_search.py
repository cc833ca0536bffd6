"""Prints the figures of docs/search.md, and draws its precision-recall curves in docs/pictures.

Usage: python scripts/measure_search.py DATA [METHOD...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from bownership.reports.charts import line_chart
from bownership.search import Index, build_index
from bownership.search.choices import METHODS
from bownership.search.learning import pairs_from_classes, train_similarity
from bownership.search.method import Description
from bownership.search.region_features import WIDTH
from bownership.search.regions import RegionMatching
from bownership.search.store import open_store

CLASSES = [
    "Africa",
    "beach",
    "buildings",
    "buses",
    "dinosaurs",
    "elephants",
    "flowers",
    "horses",
    "mountains",
    "food",
]
PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def rankings(path, method=None, top=1000):
    """Each query's number, and whether each of its results has its class."""
    index = Index(path)
    with open_store(path) as store:
        names, vectors = store.paths(), store.vectors().astype(np.float32)
        details = [store.detail(name).astype(np.float32) for name in names]
        tables = store.prepared()
    numbers, hits = np.array([int(name.split(b".")[0]) for name in names]), []
    for row in range(len(names)):
        query = Description(vectors[row], details[row].reshape(-1, WIDTH))
        scores = (method or index.method).score(
            query, tables, lambda rows: [details[r] for r in rows], top
        )
        order = np.argsort(-scores, kind="stable")
        hits.append(numbers[order[order != row]] // 100 == numbers[row] // 100)
    return numbers, np.array(hits)


def show(name, numbers, hits):
    at_20, at_100 = hits[:, :20].mean(axis=1), hits[:, :100].mean()
    even = at_20[numbers % 2 == 0].mean()
    print(f"{name}: {at_20.mean():.3f} at 20 ({even:.3f} on even numbers), {at_100:.3f} at 100")


def draw_curves(method, numbers, hits):
    found = np.arange(5, 100, 5)
    precision = found / (1 + np.array([np.flatnonzero(row)[found - 1] for row in hits]))
    lines = {
        name: list(zip(found / 99, precision[numbers // 100 == n].mean(axis=0), strict=True))
        for n, name in enumerate(CLASSES)
    }
    (PICTURES / f"search-{method}.svg").write_text(
        line_chart(lines, "Recall", f"Precision, {method}")
    )


def trained_on_classes(corel, scratch):
    """Train on the odd numbers, and search among the even ones."""
    classes = [[corel / f"{100 * kind + n}.jpg" for n in range(1, 100, 2)] for kind in range(10)]
    trained = train_similarity(pairs_from_classes(classes))
    (scratch / "similarity.npz").write_bytes(trained.method.encode())
    (scratch / "even").mkdir()
    for number in range(0, 1000, 2):
        (scratch / "even" / f"{number}.jpg").symlink_to(corel.resolve() / f"{number}.jpg")
    build_index(scratch / "even", scratch / "even.index", similarity=scratch / "similarity.npz")
    print(trained.method.features, trained.precision_and_recall)
    show("learned from classes, among 500", *rankings(scratch / "even.index"))


if __name__ == "__main__":
    corel = Path(sys.argv[1], "corel1k")
    with tempfile.TemporaryDirectory() as folder:
        for method in sys.argv[2:] or METHODS:
            build_index(corel, Path(folder, method), method)
            ranked = rankings(Path(folder, method))
            show(method, *ranked)
            draw_curves(method, *ranked)
            if method == "regions":
                show(
                    "regions, shortlist", *rankings(Path(folder, method), RegionMatching(), top=100)
                )
            if method == "learned":
                trained_on_classes(corel, Path(folder))
