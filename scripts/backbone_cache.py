"""Keeps what the backbones give on disk, so that the training scripts compute each thing once."""

import io
from pathlib import Path

import numpy as np

from bownership.backbones.dinov2 import Dinov2Small
from bownership.core.features import Features
from bownership.files.atomic import write_atomically
from bownership.files.digests import digest_of
from bownership.files.images import read_photo

BACKBONE = Dinov2Small()


def cached(folder: Path, content: bytes, compute):
    """The array that `compute` gives for this content. Several scripts may share a folder."""
    path = folder / f"{digest_of(content)}.npy"
    if not path.exists():
        np.save(packed := io.BytesIO(), compute())
        write_atomically(path, packed.getvalue())
    return np.asarray(np.load(path, mmap_mode="c"))


def cached_features(photo: Path, cache: Path, variant: int = 0) -> Features:
    grid = cached(
        cache / f"dino-{variant}",
        photo.read_bytes(),
        lambda: BACKBONE.variant(read_photo(photo).image, variant).grid,
    )
    return Features(grid, len(BACKBONE.layers))
