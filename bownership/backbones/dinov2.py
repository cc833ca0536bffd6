"""Patch features from a pretrained DINOv2. Only this module imports PyTorch."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from bownership.arrays import Array
from bownership.core.features import Features
from bownership.errors import ModelError
from bownership.geometry.sizes import size_with_area

DEFAULT_BACKBONE = "facebook/dinov2-small"
FOLDER_VARIABLE = "BOWNERSHIP_BACKBONE"
PATCHES = 900  # whatever the aspect, so that a wide photo is not seen more coarsely
LAYERS = (6, 9, 12)
CHANNELS = 384 * len(LAYERS)
SUMMARY_PATCHES = 256
GPU_BATCH = 16
_VARIANTS = ((PATCHES, 1.0), (550, 1.0), (720, 0.4))  # patches, and the strength of colour
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)


class Backbone:
    def __init__(self, network: Any, device: str) -> None:
        self.network, self.device = network.eval().to(device), device
        self.batch_size = 1 if device == "cpu" else GPU_BATCH

    def pixels(self, photo: Image.Image, patches: int = PATCHES) -> Array:
        """(3, h, w): the photo as the network takes it."""
        patch = self.network.config.patch_size
        columns, rows = size_with_area(photo.size, patches)
        size = (columns * patch, rows * patch)
        resized = photo.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
        planes = np.array([np.asarray(band) for band in resized.split()], np.float32)
        return np.asarray((planes - 255 * _MEAN[:, None, None]) / (255 * _SPREAD[:, None, None]))

    def summary(self, photo: Image.Image) -> Array:
        """One vector for the whole photo."""
        import torch

        batch = torch.from_numpy(self.pixels(photo, SUMMARY_PATCHES)[None]).to(self.device)
        with torch.inference_mode():
            return np.asarray(self.network(batch).pooler_output[0].cpu().numpy())

    def variant(self, photo: Image.Image, number: int) -> Features:
        """For training: the same photo's features, but seen mirrored, paler or at another size.

        Number 0 is the photo as it is. With the others, a network cannot learn a photo by heart.
        """
        patches, colour = _VARIANTS[number // 2 % len(_VARIANTS)]
        seen = ImageEnhance.Color(ImageOps.mirror(photo) if number % 2 else photo).enhance(colour)
        grid = self.features([seen], patches)[0].grid
        return Features(np.ascontiguousarray(grid[:, ::-1] if number % 2 else grid, np.float16))

    def features(self, photos: Sequence[Image.Image], patches: int = PATCHES) -> list[Features]:
        """Photos of the same aspect go through the network together."""
        import torch

        by_shape: dict[tuple[int, ...], dict[int, Array]] = defaultdict(dict)
        for index, photo in enumerate(photos):
            pixels = self.pixels(photo, patches)
            by_shape[pixels.shape][index] = pixels
        found: dict[int, Array] = {}
        for (_, height, _), group in by_shape.items():
            batch = torch.from_numpy(np.stack(list(group.values()))).to(self.device)
            with torch.inference_mode():
                states = self.network(batch, output_hidden_states=True).hidden_states
                layers = [self.network.layernorm(states[layer][:, 1:]) for layer in LAYERS]
                grids = torch.cat(layers, dim=2).cpu().numpy()
            rows = height // self.network.config.patch_size
            found |= dict(zip(group, grids.reshape(len(group), rows, -1, CHANNELS), strict=True))
        return [Features(found[index]) for index in range(len(photos))]


def load_backbone(folder: str | Path | None = None) -> Backbone:
    """From `folder`, or the one in $BOWNERSHIP_BACKBONE, or else the Hugging Face hub."""
    folder = folder or os.environ.get(FOLDER_VARIABLE)
    if folder and not (Path(folder) / "config.json").is_file():
        raise ModelError(f"{folder}: is not a folder with config.json from {DEFAULT_BACKBONE}")
    return _load(str(folder or DEFAULT_BACKBONE))


@cache
def _load(name: str) -> Backbone:
    try:
        import torch
        from transformers import Dinov2Model
        from transformers.utils import logging
    except ImportError as error:
        raise ModelError(
            "this needs the deep extra; in bownership's folder, run: pip install '.[deep]'"
        ) from error
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        # Safetensors hold only numbers; PyTorch's other format can run code.
        network, report = Dinov2Model.from_pretrained(
            name, use_safetensors=True, output_loading_info=True
        )
    except Exception as error:  # the hub, HTTP and safetensors libraries share no base class
        cause = str(error).strip().partition("\n")[0][:200]
        raise ModelError(
            f"{name}: cannot be loaded ({cause}); --backbone takes a local copy"
        ) from error
    config = network.config
    if report["missing_keys"] or (config.hidden_size * len(LAYERS), config.num_hidden_layers) != (
        CHANNELS,
        LAYERS[-1],
    ):
        raise ModelError(f"{name}: is not {DEFAULT_BACKBONE}, which the deep model was trained on")
    gpu = (
        "cuda"
        if torch.cuda.is_available()
        else "mps"
        if torch.backends.mps.is_available()
        else None
    )
    return Backbone(network, gpu or "cpu")
