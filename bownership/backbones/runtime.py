"""Where pretrained weights come from, and the device that they run on."""

import os
import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from bownership.errors import InputError, ModelError
from bownership.limits import is_out_of_memory

FOLDER_VARIABLE = "BOWNERSHIP_BACKBONE"
_GPU_BATCH = 16


@dataclass(frozen=True)
class Runtime:
    folder: Path | None = None  # a local copy, in place of $BOWNERSHIP_BACKBONE or the hub
    device: str = "auto"

    @classmethod
    def of(cls, folder: str | Path | None, device: str | None) -> "Runtime":
        """From a public function's arguments."""
        if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device or "auto"):
            raise InputError(f"`device=` must be auto, cpu, cuda, cuda:N or mps, not {device!r}")
        return cls(Path(folder).absolute() if folder else None, device or "auto")

    def local_copy(self) -> Path | None:
        named = os.environ.get(FOLDER_VARIABLE)
        return self.folder or (Path(named) if named else None)

    def load(self, network_class: str, repository: str, revision: str) -> Any:
        """The network on its device. Each process loads it once."""
        folder = self.local_copy()
        if folder and not (folder / "config.json").is_file():
            raise ModelError(f"{folder}: is not a folder with config.json from {repository}")
        return _load(network_class, str(folder or repository), revision, _device(self.device))

    def batch_size(self) -> int:
        """How many photos are worth running together."""
        return 1 if _device(self.device) == "cpu" else _GPU_BATCH


DEFAULT_RUNTIME = Runtime()


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ModelError(
            "this needs the deep extra; in bownership's folder, run: pip install '.[deep]'"
        ) from error


@cache
def _device(wanted: str) -> str:
    torch = _library("torch")
    if wanted == "cpu":
        return wanted
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    present = ["cuda"] * bool(gpus) + gpus + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if wanted not in ("auto", *present):
        raise ModelError(f"PyTorch finds no {wanted}; `device=` can be {', '.join(present)}")
    return str(present[0] if wanted == "auto" else wanted)


@cache
def _load(network_class: str, source: str, revision: str, device: str) -> Any:
    transformers = _library("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # Safetensors hold only numbers; PyTorch's other format can run code.
        network, report = getattr(transformers, network_class).from_pretrained(
            source, revision=revision, use_safetensors=True, output_loading_info=True
        )
    except Exception as error:  # the hub, HTTP and safetensors libraries share no base class
        if is_out_of_memory(error):
            raise
        cause = str(error).strip().partition("\n")[0][:200]
        raise ModelError(
            f"{source}: cannot be loaded ({cause}); `backbone=` takes a local copy"
        ) from error
    if report["missing_keys"]:
        raise ModelError(f"{source}: lacks weights that a {network_class} needs")
    return network.eval().float().to(device)  # a local copy may be stored in half precision
