"""Counts the clicks that it takes to correct berkeley/test in `annotate`.

Usage: python scripts/simulate_annotator.py DATA [MODEL]

The simulated user flips the least certain wrong border until none is left, and then accepts the
image. A border is wrong if its labellings, pooled, give the other owner.
"""

import sys
from pathlib import Path

import numpy as np

from bownership import load_model
from bownership.annotate.draft import Draft
from bownership.core.targets import find_targets
from bownership.datasets.label_files import list_labelled
from bownership.datasets.truth import read_truth


def clicks_needed(draft, first_owns, known):
    """Without decoding again, and with it."""
    marks, counts = draft.unmarked(), []
    while True:
        said = draft.decode(marks)
        wrong = np.flatnonzero(known & ((said >= 0.5) != first_owns))
        if not len(wrong):
            return counts[0] if counts else 0, len(counts)
        counts.append(len(wrong))
        border = wrong[np.abs(said[wrong] - 0.5).argmin()]
        marks.status[border], marks.side[border] = "corrected", int(not first_owns[border])


if __name__ == "__main__":
    model, rows = load_model(*sys.argv[2:]), []
    for sample in list_labelled(Path(sys.argv[1], "berkeley", "test")):
        image = sample.read()
        truth = find_targets(image.borders, read_truth(sample, image).labellings, complete=False)
        known = (truth.owner_weight > 0.2) & (np.abs(truth.first_owns - 0.5) > 0.1)
        rows.append(
            [
                len(known),
                known.sum(),
                *clicks_needed(Draft(image, model), truth.first_owns > 0.5, known),
            ]
        )
    borders, labelled, plain, decoded = np.sum(rows, axis=0)
    print(f"{borders} borders in {len(rows)} images, {labelled} with an agreed owner")
    print(f"{decoded} clicks ({decoded / labelled:.1%} of those, {decoded / borders:.1%} of all)")
    print(f"{plain} without decoding again, so it saves {1 - decoded / plain:.0%}")
