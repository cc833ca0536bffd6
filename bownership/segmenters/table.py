"""The segmenters by name."""

from bownership.backbones.runtime import DEFAULT_RUNTIME, Runtime
from bownership.backbones.user import BackboneUser
from bownership.errors import InputError
from bownership.files.archive import SHIPPED
from bownership.segmenters.base import Segmenter
from bownership.segmenters.learned import BasinSegmenter
from bownership.segmenters.redundancy import RedundancySegmenter

SEGMENTERS: dict[str, Segmenter] = {
    "learned": BasinSegmenter(SHIPPED / "segment-learned.npz"),
    "deep": BasinSegmenter(SHIPPED / "segment-deep.npz", "dinov2-small"),
    "redundancy": RedundancySegmenter(),
}


def load_segmenter(method: str, runtime: Runtime = DEFAULT_RUNTIME) -> Segmenter:
    if method not in SEGMENTERS:
        raise InputError(f"the method must be one of {', '.join(SEGMENTERS)}, not {method!r}")
    return SEGMENTERS[method].on(runtime)


def segmenter_for(model: BackboneUser) -> Segmenter:
    """The first of those that make the most use of the model's backbones, and need no other."""
    usable = (s for s in SEGMENTERS.values() if {*s.backbone_names} <= {*model.backbone_names})
    return max(usable, key=lambda segmenter: len(segmenter.backbone_names)).on(model.runtime)
