"""Prints the alpha errors of docs/results.md, on composites of Berkeley's test photos.

Usage: python scripts/measure_layers.py DATA [SPLIT]
"""

import sys
from pathlib import Path

import numpy as np
from composites import coarse_mask, composite
from measure_models import show
from scipy import ndimage

from bownership.geometry.regions import resized
from bownership.matting.packed import packed
from bownership.matting.soft_edges import find_matte

PICTURES, NEAR_PIXELS = 60, 12


def errors(folder, step, tremor, seed):
    """The mean error near the true edge, of the mask itself and of the soft edge."""
    rng = np.random.default_rng([1, seed])
    photo, alpha = composite(rng, folder, max(step, 3), 640)
    mask = coarse_mask(rng, alpha, step, tremor)
    matte = find_matte(packed(photo), (~mask).astype(np.uint8))
    found = 1.0 - matte.opaque
    found.flat[matte.soft] = matte.alpha / 255
    window = 2 * NEAR_PIXELS + 1
    near = ndimage.maximum_filter(alpha > 0.5, window) & ndimage.maximum_filter(
        alpha <= 0.5, window
    )
    hard = resized(mask, *alpha.shape)
    return [np.abs(each - alpha)[near].sum() / max(near.sum(), 1) for each in (hard, found)]


if __name__ == "__main__":
    folder = Path(sys.argv[1], "berkeley", *sys.argv[2:] or ["test"])
    for step, tremor in ((8, 0), (8, 0.5), (16, 0), (4, 0), (1, 0)):
        hard, soft = np.mean([errors(folder, step, tremor, n) for n in range(PICTURES)], axis=0)
        show(f"1/{step}, tremor {tremor}", f"{hard:.4f}", f"{soft:.4f}", f"{soft / hard:.2f}")
