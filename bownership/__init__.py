"""Says which region of a photo is in front along each border."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bownership.errors import BownershipError, InputError, LimitError, ModelError, OutputError

if TYPE_CHECKING:
    from bownership.api.exporting import export
    from bownership.api.labelling import label
    from bownership.api.models import load_model, save_model
    from bownership.api.segmenting import segment
    from bownership.api.training import train
    from bownership.batch import label_folder, segment_folder
    from bownership.evaluation import evaluate
    from bownership.formats.ownership_file import load, save
    from bownership.ownership import Border, Ownership

__version__ = "0.1.0"
__all__ = [
    "Border",
    "BownershipError",
    "InputError",
    "LimitError",
    "ModelError",
    "OutputError",
    "Ownership",
    "evaluate",
    "export",
    "label",
    "label_folder",
    "load",
    "load_model",
    "save",
    "save_model",
    "segment",
    "segment_folder",
    "train",
]

# Imported on first use, so that the command starts without NumPy.
_HOMES = {
    "api.exporting": ("export",),
    "api.labelling": ("label",),
    "api.models": ("load_model", "save_model"),
    "api.segmenting": ("segment",),
    "api.training": ("train",),
    "batch": ("label_folder", "segment_folder"),
    "evaluation": ("evaluate",),
    "formats.ownership_file": ("load", "save"),
    "ownership": ("Border", "Ownership"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"bownership.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'bownership' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
