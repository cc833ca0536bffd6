"""What `evaluate` compares: our models, folders of anyone's predictions, and functions."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from bownership.backbones.user import BackboneUser
from bownership.datasets.label_files import LabelledFolders
from bownership.datasets.predictions import PredictionFolder
from bownership.detectors.base import EdgeModel
from bownership.detectors.loading import EDGE_MODEL_FILE, EDGE_MODELS, load_edge_model
from bownership.errors import InputError
from bownership.models.base import Model
from bownership.models.loading import ModelInput, load_model

type Function = Callable[..., Any]
type Method = Model | EdgeModel | PredictionFolder | Function
type Several[One] = One | Sequence[One] | Mapping[str, One]


def load_any_model(
    model: ModelInput | EdgeModel,
    for_edges: bool,
    backbone: str | Path | None = None,
    device: str | None = None,
) -> Model | EdgeModel:
    """Where edges are scored, "fast" and "deep" are the edge models."""
    if isinstance(model, EdgeModel):
        if not for_edges:
            raise InputError("an edge model takes no mask, so it needs `photo_alone=True`")
        return model.placed(backbone, device)
    if (
        for_edges
        and not isinstance(model, Model)
        and (model in EDGE_MODELS or _is_edge_model(Path(model)))
    ):
        return load_edge_model(model, backbone, device)
    return load_model(model, backbone, device)


def open_predictions(
    predictions: Several[str | Path | Function] | None, data: LabelledFolders
) -> dict[str, Method]:
    return {
        name: each if callable(each) else PredictionFolder.of(Path(each), data)
        for name, each in by_name(predictions).items()
    }


def by_name(given: Several[Any] | None) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return dict(given)
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    found: dict[str, Any] = {}
    for each in listed:
        name = _name_of(each)
        found[f"{name} {len(found) + 1}" if found.get(name, each) != each else name] = each
    return found


def jobs_for(methods: Mapping[str, Method], jobs: int | None) -> int | None:
    """A user's function may hold a GPU or anything else that cannot go to another process."""
    for method in methods.values():
        if isinstance(method, BackboneUser):
            jobs = method.prepare_run(jobs)
    return 1 if any(map(callable, methods.values())) else jobs


def files_of(methods: Mapping[str, Method]) -> list[Path | None]:
    owners = (
        each for each in methods.values() if isinstance(each, BackboneUser | PredictionFolder)
    )
    return [file for each in owners for file in each.files()]


def _name_of(given: Any) -> str:
    if isinstance(given, Model | EdgeModel):
        return f"{given.kind} {given.digest[:6]}"
    return getattr(given, "__name__", type(given).__name__) if callable(given) else str(given)


def _is_edge_model(path: Path) -> bool:
    try:
        return bool(EDGE_MODEL_FILE.recognises and EDGE_MODEL_FILE.recognises(path))
    except InputError:
        return False
