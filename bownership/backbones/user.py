"""What follows from running a backbone, for models, segmenters and search methods alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from PIL import Image

from bownership.backbones.base import Backbone
from bownership.backbones.runtime import DEFAULT_RUNTIME, Runtime
from bownership.backbones.table import BACKBONES
from bownership.core.features import FeatureSet


@dataclass(frozen=True, eq=False, kw_only=True)
class BackboneUser:
    """May run backbones. It owns them, their device, and its need for one process."""

    runtime: Runtime = field(default=DEFAULT_RUNTIME, repr=False)

    @property
    def backbone_names(self) -> tuple[str, ...]:
        return ()

    @property
    def backbones(self) -> list[Backbone]:
        return [BACKBONES[name](self.runtime) for name in self.backbone_names]

    def on(self, runtime: Runtime) -> Self:
        return replace(self, runtime=runtime)

    def prepare_run(self, jobs: int | None) -> int | None:
        """Load the backbones, so that a fault shows before the work. Returns the jobs to use."""
        for backbone in self.backbones:
            backbone.network()
        return 1 if self.backbones else jobs  # PyTorch uses every core, and does not survive a fork

    def files(self) -> list[Path | None]:
        """The user's files that it reads."""
        folder = self.runtime.local_copy()
        return [folder / name for name in ("config.json", "model.safetensors") if folder]

    def batch_size(self) -> int:
        return self.runtime.batch_size() if self.backbones else 1

    def run_backbones(self, photos: Sequence[Image.Image]) -> list[FeatureSet]:
        found = {backbone.name: backbone.features(photos) for backbone in self.backbones}
        return [{name: each[n] for name, each in found.items()} for n in range(len(photos))]
