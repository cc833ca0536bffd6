"""Saves results and models."""

from pathlib import Path

from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.detectors.base import EdgeModel
from bownership.detectors.loading import EDGE_MODEL_FILE, encode_edge_model
from bownership.files.outputs import Guard, OutputKind, Rule
from bownership.models.base import Model
from bownership.models.loading import MODEL_FILE, encode_model


def save(result: Ownership, path: str | Path, *, force: bool = False) -> None:
    """Write an ownership file, in one step. It names its photo and mask relative to itself.

    Parameters
    ----------
    result : Ownership
    path : str or Path
        An existing file is replaced, unless it holds a person's labels or is the photo or the mask.
    force : bool
        Replace a person's labels too, as when you have loaded and changed them.

    Returns
    -------
    None

    Examples
    --------
    >>> bownership.save(result, "result.json")
    >>> len(bownership.load("result.json").borders) == len(result.borders)
    True
    """
    path = Path(path)
    guard = Guard(Rule.UNLESS_LABELS.unless(force), [result.source.photo, result.source.mask])
    guard.put({path: ownership_file.encode(result, path.parent)}, *ownership_file.kind_of(result))


def save_model(model: Model | EdgeModel, path: str | Path, *, force: bool = False) -> None:
    """Write a model file: a NumPy archive of numbers and settings.

    Parameters
    ----------
    model : Model or EdgeModel
    path : str or Path
        An existing file is replaced, unless it holds a person's labels.
    force : bool
        Replace a person's labels too.

    Returns
    -------
    None

    Examples
    --------
    >>> bownership.save_model(bownership.load_model("paper"), "mine.npz")
    >>> bownership.load_model("mine.npz").kind
    'paper'
    """
    content, kind = encode_any_model(model)
    Guard(Rule.UNLESS_LABELS.unless(force)).put({Path(path): content}, kind)


def encode_any_model(model: Model | EdgeModel) -> tuple[bytes, OutputKind]:
    if isinstance(model, EdgeModel):
        return encode_edge_model(model), EDGE_MODEL_FILE
    return encode_model(model), MODEL_FILE
