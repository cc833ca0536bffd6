"""The BSDS500 measures of a segmentation against people's. Shared by the segmentation scripts."""

from pathlib import Path

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.masks.bsds import mat_segmentations


def bsds_images(folder: Path) -> list[tuple[Path, list[Array]]]:
    """Each photo of a BSDS500 split or a data folder, with its human segmentations."""
    found = []
    for photo in sorted((folder / "images").glob("*.jpg")):
        truth = folder / "groundTruth" / f"{photo.stem}.mat"
        mask = folder / "masks" / f"{photo.stem}.png"
        found.append(
            (photo, mat_segmentations(truth) if truth.exists() else [np.asarray(Image.open(mask))])
        )
    return found


def overlap_table(labels: Array, truth: Array) -> Array:
    """(regions, true regions) pixel counts."""
    width = int(truth.max()) + 1
    cells = labels.ravel().astype(np.int64) * width + truth.ravel()
    return np.bincount(cells, minlength=(int(labels.max()) + 1) * width).reshape(-1, width)


def measures(table: Array) -> Array:
    """The covering of the truth, the variation of information in bits, and the Rand index."""
    total, ours, theirs = table.sum(), table.sum(axis=1), table.sum(axis=0)
    best = (table / np.maximum(ours[:, None] + theirs - table, 1)).max(axis=0)

    def entropy(counts: Array) -> float:
        shares = counts[counts > 0] / total
        return float(-(shares * np.log2(shares)).sum())

    def pairs(counts: Array) -> float:
        return float((counts * (counts - 1.0)).sum() / (total * (total - 1.0)))

    variation = 2 * entropy(table) - entropy(ours) - entropy(theirs)
    return np.array(
        [best @ theirs / total, variation, 1 + 2 * pairs(table) - pairs(ours) - pairs(theirs)]
    )
