"""Counts the clicks that it takes to correct a folder in `annotate`.

Usage: python scripts/simulate_annotator.py FOLDER [MODEL]

FOLDER is a data folder, or one with object masks as object_folders.py describes. The simulated user
flips the least certain wrong border until none is left, and then accepts the image. A border is
wrong if its labellings, pooled, give the other owner.
"""

import sys
from pathlib import Path

import numpy as np
from object_folders import rough_images

from bownership import load_model
from bownership.core.targets import find_targets
from bownership.crf import FREE
from bownership.datasets.label_files import list_labelled
from bownership.datasets.truth import read_truth


def clicks_needed(prediction, labellings):
    """The borders, those with an agreed owner, and the clicks without and with decoding again."""
    parts = prediction.decode().parts
    truth = find_targets(parts.borders, labellings, complete=False)
    known = (truth.owner_weight > 0.2) & (np.abs(truth.first_owns - 0.5) > 0.1)
    pinned, counts = np.full(len(known), FREE), []
    while True:
        said = prediction.decode_parts(parts, pinned).first_owns
        wrong = np.flatnonzero(known & ((said >= 0.5) != (truth.first_owns > 0.5)))
        if not len(wrong):
            return len(known), known.sum(), counts[0] if counts else 0, len(counts)
        counts.append(len(wrong))
        border = wrong[np.abs(said[wrong] - 0.5).argmin()]
        pinned[border] = truth.first_owns[border] < 0.5


def images(folder):
    if (folder / "objects.json").exists():
        return ((truth, image) for _, truth, image in rough_images(folder))
    return ((read_truth(s, image := s.read()), image) for s in list_labelled(folder))


if __name__ == "__main__":
    model = load_model(*sys.argv[2:])
    rows = [
        clicks_needed(model.predict(image.borders, image.photo), truth.labellings)
        for truth, image in images(Path(sys.argv[1]))
    ]
    borders, labelled, plain, decoded = np.sum(rows, axis=0)
    print(f"{borders} borders in {len(rows)} images, {labelled} with an agreed owner")
    print(f"{decoded} clicks ({decoded / labelled:.1%} of those, {decoded / borders:.1%} of all)")
    print(f"{plain} without decoding again, so it saves {1 - decoded / plain:.0%}")
