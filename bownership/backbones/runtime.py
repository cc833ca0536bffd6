"""Where pretrained weights come from, and the device that they run on."""

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bownership.errors import InputError, ModelError
from bownership.files.reading import read_json
from bownership.limits import is_out_of_memory

FOLDER_VARIABLE = "BOWNERSHIP_BACKBONE"
_CONFIG, _WEIGHTS = COPY_FILES = ("config.json", "model.safetensors")
_GPU_BATCH = 16
_LONGEST_WAIT = 86_400  # seconds
_LOADING = threading.Lock()  # `transformers` imports its parts lazily, which two threads cannot


@dataclass(frozen=True)
class Checkpoint:
    repository: str  # on the Hugging Face hub
    revision: str
    network_class: str  # in `transformers`
    megabytes: int


@dataclass(frozen=True)
class Runtime:
    folder: Path | None = None  # a local copy, in place of $BOWNERSHIP_BACKBONE or the hub
    device: str = "auto"

    @classmethod
    def of(cls, folder: str | Path | None, device: str | None) -> Runtime:
        """From a public function's arguments."""
        if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device or "auto"):
            raise InputError(f"`device=` must be auto, cpu, cuda, cuda:N or mps, not {device!r}")
        return cls(Path(folder).absolute() if folder else None, device or "auto")

    def local_copy(self, name: str, checkpoint: Checkpoint) -> Path | None:
        """The user's folder is one backbone, or has a subfolder for each that it has."""
        named = self.folder or os.environ.get(FOLDER_VARIABLE)
        if not named:
            return None
        folder = Path(named)
        if (folder / name / _CONFIG).is_file():
            return folder / name
        if (folder / _CONFIG).is_file():
            family = str(read_json(folder / _CONFIG).get("model_type")).partition("_")[0]
            return folder if checkpoint.network_class.lower().startswith(family) else None
        if not any(folder.glob(f"*/{_CONFIG}")):
            raise ModelError(f"{folder}: is not a folder with {_CONFIG}, nor with {name}/{_CONFIG}")
        return None

    def load(self, name: str, checkpoint: Checkpoint) -> Any:
        """The network on its device. Each process loads it once."""
        with _LOADING:
            return _load(checkpoint, self.local_copy(name, checkpoint), _device(self.device))

    def batch_size(self) -> int:
        """How many photos are worth running together."""
        return 1 if _device(self.device) == "cpu" else _GPU_BATCH


DEFAULT_RUNTIME = Runtime()


def has_deep_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def half_precision(device: Any) -> AbstractContextManager[object]:
    """Runs a block in bfloat16, where that is faster."""
    torch = _library("torch")
    if device.type == "cuda":
        is_faster = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_it = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
        is_faster = device.type == "cpu" and has_it
    return torch.autocast(device.type, torch.bfloat16) if is_faster else nullcontext()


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
def _load(checkpoint: Checkpoint, folder: Path | None, device: str) -> Any:
    transformers, source = _library("transformers"), str(folder or checkpoint.repository)
    try:
        if folder is None:
            _download(checkpoint)
        with _quiet(transformers.logging):
            # Safetensors hold only numbers; PyTorch's other format can run code.
            network, report = getattr(transformers, checkpoint.network_class).from_pretrained(
                source, revision=checkpoint.revision, use_safetensors=True, output_loading_info=True
            )
    except Exception as error:  # the hub, HTTP and safetensors libraries share no base class
        if is_out_of_memory(error):
            raise
        cause = str(error).strip().partition("\n")[0][:200]
        raise ModelError(
            f"{source}: cannot be loaded ({cause}); `backbone=` takes a local copy"
        ) from error
    if report["missing_keys"]:
        raise ModelError(f"{source}: lacks weights that a {checkpoint.network_class} needs")
    return network.eval().float().to(device)  # a local copy may be stored in half precision


def _download(checkpoint: Checkpoint) -> None:
    """The hub's client draws a progress bar on a terminal."""
    hub, name = _library("huggingface_hub"), checkpoint.repository
    # Set to years, to mean never, it overflows the system's timer.
    hub.constants.HF_HUB_ETAG_TIMEOUT = min(hub.constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    is_cached = hub.try_to_load_from_cache(name, _WEIGHTS, revision=checkpoint.revision)
    if not is_cached and not hub.constants.HF_HUB_OFFLINE:
        print(f"Downloading {name} ({checkpoint.megabytes} MB), once", file=sys.stderr, flush=True)
        hub.hf_hub_download(name, _WEIGHTS, revision=checkpoint.revision)


@contextmanager
def _quiet(logging: Any) -> Iterator[None]:
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if had_bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
