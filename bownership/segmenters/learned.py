"""The `learned` and `deep` segmenters: watershed basins, merged by a small network."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image

from bownership.arrays import Array
from bownership.cues.picture import standard_size
from bownership.errors import ModelError
from bownership.files.archive import read_archive
from bownership.files.digests import current_digest
from bownership.files.reading import reading
from bownership.segmenters.base import Segmenter
from bownership.segmenters.basins import cut_into_basins
from bownership.segmenters.merging import Merger
from bownership.segmenters.scaling import to_size

VERSION = 1


@dataclass(frozen=True, eq=False)
class BasinSegmenter(Segmenter):
    weights: Path
    backbone: str | None = None

    @property
    def backbone_names(self) -> tuple[str, ...]:
        return (self.backbone,) if self.backbone else ()

    def segment(self, photo: Image.Image, regions: int | None = None) -> Array:
        small = standard_size(photo)
        features = self.run_backbones([small])[0].get(self.backbone or "")
        labels, graph = cut_into_basins(small, features)
        return to_size(_merger(self.weights).merge(graph, regions).region_of[labels], *photo.size)

    def digest(self) -> str:
        return current_digest(self.weights)


@cache
def _merger(path: Path) -> Merger:
    with reading(path, "segmenter", ModelError):
        return Merger(read_archive(path, "segmenter", VERSION, 10_000_000)[1])
