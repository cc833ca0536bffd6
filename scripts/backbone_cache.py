"""Keeps the backbone's features on disk, so that the training scripts compute each once."""

import hashlib
import io
from pathlib import Path

import numpy as np

from bownership.backbones.dinov2 import Dinov2Small
from bownership.core.features import Features
from bownership.files.atomic import write_atomically
from bownership.files.images import read_photo

BACKBONE = Dinov2Small()


def cached_features(photo: Path, cache: Path, variant: int = 0) -> Features:
    path = cache / "dino" / f"{hashlib.sha256(photo.read_bytes()).hexdigest()[:16]}-{variant}.npy"
    if not path.exists():
        features = BACKBONE.variant(read_photo(photo).image, variant)
        packed = io.BytesIO()
        np.save(packed, features.grid)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, packed.getvalue())
    return Features(np.asarray(np.load(path, mmap_mode="r")), len(BACKBONE.layers))
