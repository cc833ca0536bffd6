"""The backbones by name."""

from bownership.backbones.base import Backbone
from bownership.backbones.dinov2 import Dinov2Small
from bownership.backbones.sam2 import Sam2Tiny

BACKBONES: dict[str, type[Backbone]] = {
    backbone.name: backbone for backbone in (Dinov2Small, Sam2Tiny)
}
