"""Edge model files, and the shipped edge models."""

from functools import cache
from pathlib import Path

import numpy as np

from bownership.backbones.model_file import checked_architecture
from bownership.detectors.base import EdgeModel
from bownership.detectors.head import EdgeHead
from bownership.detectors.unet import EdgeUNet
from bownership.errors import ModelError
from bownership.files.archive import MOST_BYTES, SHIPPED, archive_kind, encode_archive, read_archive
from bownership.files.reading import reading

EDGE_MODELS = ("fast", "deep")
VERSION = 1
_WHAT = "edge model"
EDGE_MODEL_FILE = archive_kind(_WHAT, VERSION)
_ARCHITECTURES: dict[str, type[EdgeModel]] = {
    each.architecture: each for each in (EdgeUNet, EdgeHead)
}

EdgeModelInput = str | Path | EdgeModel


def load_edge_model(
    model: EdgeModelInput = "fast", backbone: str | Path | None = None, device: str | None = None
) -> EdgeModel:
    """Load a shipped edge model, or a file from `train --kind edges`.

    Parameters
    ----------
    model : str, Path or EdgeModel
        "fast", "deep" or a file.
    backbone, device : optional
        As for `load_model`.

    Returns
    -------
    EdgeModel

    Examples
    --------
    >>> bownership.load_edge_model("fast").backbone_names
    ()
    """
    if isinstance(model, str) and model in EDGE_MODELS:
        model = _shipped(model)
    elif not isinstance(model, EdgeModel):
        if not Path(model).exists():
            raise ModelError(
                f"{model}: no such file, and not one of the edge models {', '.join(EDGE_MODELS)}"
            )
        model = _read(Path(model))
    return model.placed(backbone, device)


def shipped_path(name: str) -> Path:
    return SHIPPED / f"edges-{name}.npz"


def encode_edge_model(model: EdgeModel) -> bytes:
    backbones = [backbone.record() for backbone in model.backbones]
    settings = {"architecture": model.architecture, "widths": model.widths, "backbones": backbones}
    arrays = {name: values.astype(np.float16) for name, values in model.weights.items()}
    return encode_archive(_WHAT, VERSION, settings, arrays)


@cache
def _shipped(name: str) -> EdgeModel:
    return _read(shipped_path(name))


def _read(path: Path) -> EdgeModel:
    with reading(path, _WHAT, ModelError):
        settings, arrays = read_archive(path, _WHAT, VERSION, MOST_BYTES)
        architecture = checked_architecture(settings, arrays, _ARCHITECTURES)
        weights = {name: values.astype(np.float32) for name, values in arrays.items()}
        model = architecture(tuple(settings["widths"]), weights, path)
        shapes = {name: values.shape for name, values in arrays.items()}
        if len(model.widths) not in model.scales or shapes != model.weight_shapes():
            raise ModelError(f"does not have the weights of an {model.architecture}")
        return model
