"""Remakes the shipped `paper` model, and prints the cross-validation behind its settings.

Usage: python scripts/train_paper.py DATA, where DATA has berkeley/train and nyu/train.
"""

import sys
from pathlib import Path

from bownership.cues.paper import CUE_NAMES
from bownership.datasets.label_files import list_labelled
from bownership.files.archive import SHIPPED
from bownership.models.paper import train_paper
from bownership.pipeline.examples import folder_examples
from bownership.pipeline.save import save_model

if __name__ == "__main__":
    folders = [list_labelled(Path(sys.argv[1], name, "train")) for name in ("berkeley", "nyu")]
    model, accuracy = train_paper(
        [example for each in folders for example in folder_examples(each)]
    )
    for choices, share in accuracy.items():
        print(f"{choices}: {share:.2%}", "chosen" * (choices == model.choices))
    front, back = model.weights[1:-1].reshape(2, -1)
    print(f"prior: {model.weights[0]:+.2f}")
    for name, weight in zip(CUE_NAMES, front - back, strict=True):
        print(f"{name}: {weight:+.2f}")
    save_model(model, SHIPPED / "paper.npz")
