"""Loads and saves models."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from bownership.errors import ModelError, OutputError
from bownership.files.archive import SHIPPED, read_archive, write_archive
from bownership.files.reading import reading
from bownership.models.base import Model
from bownership.models.learned import LearnedModel
from bownership.models.paper import PaperModel

KINDS = ("paper", "fast", "deep")
VERSION = 1
_MOST_BYTES = 500_000_000

ModelInput = str | Path | Model


def load_model(model: ModelInput = "fast", backbone: str | Path | None = None) -> Model:
    """A shipped model by name, or a model file. `backbone` is a local copy of `deep`'s backbone."""
    if isinstance(model, str) and model in KINDS:
        model = _shipped(model)
    elif not isinstance(model, Model):
        if not Path(model).exists():
            raise ModelError(f"{model}: no such file, and not one of the models {', '.join(KINDS)}")
        model = _read(Path(model))
    return (
        replace(model, backbone_folder=backbone)
        if backbone and isinstance(model, LearnedModel)
        else model
    )


def save_model(model: Model, path: str | Path) -> None:
    write_archive(Path(path), "model", VERSION, *model.pack())


def check_model_output(path: Path) -> None:
    """Fail before a long training run, and not after it."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OutputError(
            f"{path}: cannot be written; name a file in a folder that you can write to"
        )


@cache
def _shipped(kind: str) -> Model:
    return _read(SHIPPED / f"{kind}.npz")


def _read(path: Path) -> Model:
    with reading(path, "model file", ModelError):
        settings, arrays = read_archive(path, "model", VERSION, _MOST_BYTES)
        if not all(a.dtype.kind == "f" and np.isfinite(a).all() for a in arrays.values()):
            raise ModelError("has weights that are not finite numbers")
        if settings["kind"] not in KINDS:
            raise ModelError(f"is of the unknown kind {settings['kind']!r}")
        return (PaperModel if settings["kind"] == "paper" else LearnedModel).unpack(
            settings, arrays
        )
