"""Model files, and the shipped models."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from bownership.backbones.model_file import checked_architecture
from bownership.errors import ModelError
from bownership.files.archive import MOST_BYTES, SHIPPED, archive_kind, encode_archive, read_archive
from bownership.files.reading import reading
from bownership.models.anchored import AnchoredModel
from bownership.models.base import Model
from bownership.models.contour import ContourModel
from bownership.models.kinds import KINDS
from bownership.models.migration import from_version_1
from bownership.models.paper import PaperModel

VERSION = 2
MODEL_FILE = archive_kind("model", VERSION)
_ARCHITECTURES: dict[str, type[Model]] = {
    each.architecture: each for each in (PaperModel, AnchoredModel, ContourModel)
}

ModelInput = str | Path | Model


def load_model(
    model: ModelInput = "fast", backbone: str | Path | None = None, device: str | None = None
) -> Model:
    """Load a shipped model, or a model file. Loading never runs code from the file.

    Parameters
    ----------
    model : str, Path or Model
        "paper", "fast", "deep", a file from `save_model`, or a model to run somewhere else.
    backbone : str or Path, optional
        A folder with a copy of the model's backbone, in place of the Hugging Face hub's.
    device : str, optional
        Where the backbone runs: "cpu", "cuda", "cuda:N", "mps", or "auto" for any GPU.

    Returns
    -------
    Model
        It keeps `backbone` and `device`, wherever it is passed.

    Examples
    --------
    >>> model = bownership.load_model("paper", device="cpu")
    >>> bownership.label(photo, mask, model).model
    'paper'
    """
    if isinstance(model, str) and model in KINDS:
        model = _shipped(model)
    elif not isinstance(model, Model):
        if not Path(model).exists():
            raise ModelError(f"{model}: no such file, and not one of the models {', '.join(KINDS)}")
        model = _read(Path(model))
    return model.placed(backbone, device)


def encode_model(model: Model) -> bytes:
    return encode_archive("model", VERSION, *model.pack())


@cache
def _shipped(kind: str) -> Model:
    return _read(SHIPPED / f"{kind}.npz")


def _read(path: Path) -> Model:
    with reading(path, "model file", ModelError):
        settings, arrays = read_archive(path, "model", VERSION, MOST_BYTES)
        if settings["kind"] not in KINDS:
            raise ModelError(f"is of the unknown kind {settings['kind']!r}")
        if settings["version"] == 1:
            settings = from_version_1(settings, arrays)
        model = checked_architecture(settings, arrays, _ARCHITECTURES).unpack(settings, arrays)
        if set(settings["cues"]) != set(model.cues):
            raise ModelError("lists other cues than it has weights for")
        return replace(model, file=path)
