"""What follows from running a backbone, for models, segmenters and search methods alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from PIL import Image

from bownership.backbones.base import Backbone
from bownership.backbones.runtime import COPY_FILES, DEFAULT_RUNTIME, Runtime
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

    def placed(self, backbone: str | Path | None, device: str | None) -> Self:
        """With whichever of a public function's arguments are given."""
        runtime = Runtime.of(backbone or self.runtime.folder, device or self.runtime.device)
        return self if runtime == self.runtime else self.on(runtime)

    def prepare_run(self, jobs: int | None) -> int | None:
        """Load the backbones, so that a fault shows before the work. Returns the jobs to use."""
        for backbone in self.backbones:
            backbone.network()
        return 1 if self.backbones else jobs  # PyTorch uses every core, and does not survive a fork

    def files(self) -> list[Path | None]:
        """The user's files that it reads."""
        folders = (self.runtime.local_copy(each.name, each.checkpoint) for each in self.backbones)
        return [folder / name for folder in folders if folder for name in COPY_FILES]

    def batch_size(self) -> int:
        return self.runtime.batch_size() if self.backbones else 1

    def run_backbones(self, photos: Sequence[Image.Image]) -> list[FeatureSet]:
        found = {backbone.name: backbone.features(photos) for backbone in self.backbones}
        return [{name: each[n] for name, each in found.items()} for n in range(len(photos))]

    def features_of(self, photo: Image.Image, known: FeatureSet | None = None) -> FeatureSet:
        """Runs only the backbones that are not `known`, so that each runs once for a photo."""
        missing = (each for each in self.backbones if each.name not in (known or {}))
        return {**(known or {}), **{each.name: each.features([photo])[0] for each in missing}}
