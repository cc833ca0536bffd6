"""The exports that are one PNG: the truth map, and the layer order as depth."""

import numpy as np
from PIL import Image

from bownership.core.truth_map import draw_truth_map
from bownership.exports.format import Export
from bownership.exports.subject import Subject
from bownership.files.images import encode_image
from bownership.files.outputs import OutputKind


def _encode_map(subject: Subject, ending: str) -> bytes:
    """At the mask's size, as a data folder needs it."""
    truth = draw_truth_map(subject.match.parts.borders, subject.match.in_front())
    return encode_image(Image.fromarray(truth), ending)


def _encode_depth(subject: Subject, ending: str) -> bytes:
    regions, order = subject.regions_front_first()
    rank = {region: index for index, region in enumerate(order, 1)}
    depth = regions.paint(np.array([rank[region] for region in regions.ids.tolist()], np.uint16))
    return encode_image(Image.fromarray(depth), ending)


MAP = Export(OutputKind("truth map", (".png",), needs_ending=True), _encode_map, can_be_truth=True)
DEPTH = Export(
    OutputKind("depth map", (".png",), needs_ending=True), _encode_depth, is_layered=True
)
