"""Remakes bownership/weights/matting.npz from composites of Berkeley's training photos.

Usage: python scripts/train_matting.py DATA

It needs PyTorch, and takes about three minutes on two cores.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from composites import coarse_mask, composite
from numpy.lib.stride_tricks import sliding_window_view

from bownership.matting.band import find_band
from bownership.matting.evidence import FEATURES, Evidence
from bownership.matting.packed import packed
from bownership.matting.soft_edges import SETTLED, WEIGHTS
from bownership.workers import run_all

PICTURES, PIXELS_EACH, STEPS, BATCH, HIDDEN = 2400, 2500, 30_000, 4096, (24, 12)


def examples(folder, seed):
    """Rows of features, and then the true alpha."""
    rng = np.random.default_rng(seed)
    step = rng.choice([1, 1, 2, 3, 4, 6, 8, 8, 8, 11, 16]) * (1 + 0.1 * rng.random() * (seed % 2))
    photo, alpha = composite(rng, folder, max(step, 3))
    # A mask at the size of a large photo has more slack than one pixel.
    slack = rng.uniform(1, 3.5) if step < 2 and seed % 3 else 0
    tremor = rng.choice([0, 0, 0.25, 0.5, 0.8]) * max(1, slack / step)
    layers = (~coarse_mask(rng, alpha, step, tremor)).astype(np.uint8)
    band = find_band(layers, alpha.shape, slack)
    if not len(band.corners):
        return np.zeros((0, FEATURES + 1), np.float32)
    evidence, rows = Evidence(band, packed(photo)), rng.permutation(len(band.corners))[:150]
    sides = evidence.mask.at(rows)[1]
    features = evidence.features(rows, sides, evidence.samples.at(rows))
    padded = np.pad(alpha, (0, band.tile), constant_values=np.nan)
    wanted = sliding_window_view(padded, (band.tile,) * 2)[tuple(band.corners[rows].T)]
    used = (np.abs(sides[:, 2]) < SETTLED) & ~np.isnan(wanted)
    return rng.permutation(np.column_stack([features[:, used].T, wanted[used]]))[:PIXELS_EACH]


def fit(rows):
    torch.manual_seed(0)
    first, second = torch.nn.Linear(FEATURES, HIDDEN[0]), torch.nn.Linear(*HIDDEN)
    last = torch.nn.Linear(HIDDEN[1], 1, bias=False)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), second, torch.nn.ReLU(), last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
    for _ in range(STEPS):
        batch = rows[torch.randint(len(rows), (BATCH,))]
        found, wanted = network(batch[:, :-1])[:, 0], batch[:, -1]
        # Overshooting an end costs nothing, so that most pixels come out as exactly 0 or 1.
        found = torch.where(wanted > 0.99, found.clamp(max=1), found)
        found = torch.where(wanted < 0.01, found.clamp(min=0), found)
        optimiser.zero_grad()
        torch.nn.functional.smooth_l1_loss(found, wanted, beta=0.1).backward()
        optimiser.step()
        schedule.step()
    weights = {"output": last.weight[0]}
    for number, layer in enumerate((first, second)):
        weights |= {f"matrix{number}": layer.weight.T, f"bias{number}": layer.bias}
    return {name: np.ascontiguousarray(values.detach()) for name, values in weights.items()}


if __name__ == "__main__":
    parts = run_all(partial(examples, Path(sys.argv[1]) / "berkeley/train"), range(PICTURES))
    np.savez(WEIGHTS, **fit(torch.from_numpy(np.concatenate(list(parts)))))
