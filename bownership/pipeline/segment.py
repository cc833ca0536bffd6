"""Makes a mask for a photo."""

from functools import cache
from pathlib import Path

from PIL import Image

from bownership.arrays import Array
from bownership.backbones.dinov2 import load_backbone
from bownership.core.image import SegmentedImage
from bownership.core.result import Source
from bownership.cues.picture import standard_size
from bownership.errors import InputError, ModelError
from bownership.files.archive import SHIPPED, read_archive
from bownership.files.digests import file_digest
from bownership.files.images import PhotoInput, read_photo
from bownership.files.reading import reading
from bownership.geometry.borders import trace_borders
from bownership.models.base import Model
from bownership.reports import charts
from bownership.segmenters import redundancy
from bownership.segmenters.basins import cut_into_basins
from bownership.segmenters.merging import Merger
from bownership.segmenters.scaling import to_size

METHODS = ("learned", "deep", "redundancy")
VERSION = 1


def segment(
    photo: PhotoInput,
    method: str = "learned",
    *,
    regions: int | None = None,
    backbone: str | Path | None = None,
) -> Array:
    """Return an (H, W) mask with ids from 1. `regions` asks for that many, if there are enough."""
    _check(method)
    if regions is not None and regions < 1:
        raise InputError(f"the number of regions must be 1 or more, not {regions}")
    image = read_photo(photo).image
    return to_size(segment_standard(standard_size(image), method, regions, backbone), *image.size)


def segment_standard(
    photo: Image.Image,
    method: str = "learned",
    regions: int | None = None,
    backbone: str | Path | None = None,
) -> Array:
    """Labels from 0 for a photo that has the standard size."""
    if method != "redundancy":
        features = load_backbone(backbone).features([photo])[0] if method == "deep" else None
        labels, graph = cut_into_basins(photo, features)
        return load_merger(method).merge(graph, regions).region_of[labels]
    if regions:
        labels, graph = redundancy.superpixel_graph(photo)
        return redundancy.merge_by_colour(graph, regions).region_of[labels]
    labels, levels = redundancy.merge_levels(photo)
    return redundancy.least_redundant(levels).region_of[labels]


def segment_image(
    photo: PhotoInput, method: str, backbone: str | Path | None = None
) -> SegmentedImage:
    picture = read_photo(photo)
    mask = segment(picture.image, method, backbone=backbone)
    return SegmentedImage(picture.image, trace_borders(mask), {}, Source(picture.path))


def segmenter_for(model: Model) -> str:
    return "deep" if model.kind == "deep" else "learned"


def redundancy_plot(photo: PhotoInput) -> str:
    """An SVG of R against the number of segments."""
    levels = redundancy.merge_levels(standard_size(read_photo(photo).image))[1]
    best = redundancy.least_redundant(levels)
    lines = {
        "R = H(V|U) / H(V)": [(level.segments, level.redundancy) for level in levels],
        f"chosen: {best.segments} segments": [(best.segments, best.redundancy)],
    }
    return charts.line_chart(lines, "Number of segments", "Redundancy", log_x=True)


def merger_path(method: str) -> Path:
    return SHIPPED / f"segment-{method}.npz"


@cache
def load_merger(method: str) -> Merger:
    with reading(merger_path(method), "segmenter", ModelError):
        return Merger(read_archive(merger_path(method), "segmenter", VERSION, 10_000_000)[1])


@cache
def segmenter_digest(method: str) -> str:
    _check(method)
    return method if method == "redundancy" else file_digest(merger_path(method))


def _check(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
