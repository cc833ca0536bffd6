"""Remakes the shipped `fast` and `deep` models. It needs the deep extra, and 12 GB of memory.

Usage: python scripts/train_models.py DATA CACHE fast|deep [unary]

DATA has berkeley/train, nyu/train, bsds500 and corel1k. CACHE keeps what the backbones give. With
`unary`, it then trains one network without pairwise terms on the same views, for comparison. That
goes in CACHE.
"""

import resource
import sys
from dataclasses import replace
from pathlib import Path

import border_examples

from bownership import save_model
from bownership.core.example import LazyExample
from bownership.files.archive import SHIPPED
from bownership.models.kinds import KIND_CUES
from bownership.models.network import LayerSizes
from bownership.models.objective import Objective
from bownership.models.training import Recipe, augment, fit

VIEWS = {"berkeley": 2200, "nyu": 4800, "bsds": 5400, "corel": 3000, "synthetic": 600}
# How often each source is drawn.
SHARES = {
    "fast": {"berkeley": 0.14, "nyu": 0.3, "bsds": 0.44, "corel": 0.08, "synthetic": 0.04},
    "deep": {"berkeley": 0.27, "nyu": 0.43, "bsds": 0.3},
}
RECIPES = {
    "fast": Recipe(4500, networks=3, rate=5e-3, decay=0.15, hide_photo=0.33),
    "deep": Recipe(2400, networks=3, size=LayerSizes(side_layers=2, patch_width=32), object_odds=1),
}


def measured(name, kind, data, cache):
    readers = getattr(border_examples, name)(data, cache, kind, report)
    weight, is_guessed = SHARES[kind][name] / len(readers), name not in ("berkeley", "nyu")
    examples = [LazyExample(read, weight, is_guessed) for read in readers]
    return augment(examples, KIND_CUES[kind], VIEWS[name], len(name), None, report)


def report(stage, done, total):
    if done % 200 == 0:
        print(stage, done, "of", total, flush=True)


if __name__ == "__main__":
    # Each cached file stays mapped, and so open.
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    data, cache, kind = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    images = [image for name in SHARES[kind] for image in measured(name, kind, data, cache)]
    save_model(fit(images, kind, RECIPES[kind], progress=report), SHIPPED / f"{kind}.npz")
    if "unary" in sys.argv[4:]:
        recipe = replace(RECIPES[kind], networks=1, objective=Objective(pairwise=False))
        save_model(fit(images, kind, recipe, progress=report), cache / f"{kind}-unary.npz")
