"""Remakes the network that search's `learned` method uses by default.

Usage: python scripts/train_similarity.py DATA

It needs no class labels: crops of one photo count as similar. The photos are those of
bsds500/val and berkeley/train.
"""

import sys
from pathlib import Path

import numpy as np

from bownership.files.atomic import write_atomically
from bownership.files.images import read_photo
from bownership.search.learned import SHIPPED_SIMILARITY
from bownership.search.learning import pairs_from_classes, train_similarity

CROPS = 8


def crops(path, rng):
    photo = read_photo(path).image.reduce(2)
    for _ in range(CROPS):
        share = rng.uniform(0.4, 0.8, 2)
        corner = rng.random(2) * (1 - share)
        yield photo.crop(np.ravel([corner * photo.size, (corner + share) * photo.size]).tolist())


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    folders = [Path(sys.argv[1], name, "images") for name in ("bsds500/val", "berkeley/train")]
    classes = [
        list(crops(path, rng)) for folder in folders for path in sorted(folder.glob("*.jpg"))
    ]
    trained = train_similarity(pairs_from_classes(classes))
    print(*trained.ranking, trained.method.features, trained.precision_and_recall, sep="\n")
    write_atomically(SHIPPED_SIMILARITY, trained.method.encode())
