"""The segmenters by name."""

from bownership.backbones.runtime import DEFAULT_RUNTIME, Runtime
from bownership.backbones.user import BackboneUser
from bownership.errors import InputError
from bownership.segmenters.base import Segmenter
from bownership.segmenters.colours import ColourSegmenter
from bownership.segmenters.objects import ObjectSegmenter
from bownership.segmenters.redundancy import RedundancySegmenter

SEGMENTERS: dict[str, Segmenter] = {
    "learned": ColourSegmenter("fast", 0.48),
    "deep": ObjectSegmenter("deep", 0.45),
    "redundancy": RedundancySegmenter(),
}


def load_segmenter(method: str, runtime: Runtime = DEFAULT_RUNTIME) -> Segmenter:
    if method not in SEGMENTERS:
        raise InputError(f"the method must be one of {', '.join(SEGMENTERS)}, not {method!r}")
    return SEGMENTERS[method].on(runtime)


def segmenter_for(model: BackboneUser) -> Segmenter:
    """A model that needs the deep extra anyway gets the segmenter that needs it too."""
    return load_segmenter("deep" if model.backbone_names else "learned", model.runtime)
