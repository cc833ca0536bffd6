"""Makes a mask for a photo."""

from pathlib import Path

from PIL import Image

from bownership.arrays import Array
from bownership.backbones.runtime import Runtime
from bownership.core.image import SegmentedImage
from bownership.core.reading import SEGMENTED, Reading
from bownership.core.result import Source
from bownership.cues.picture import standard_size
from bownership.errors import InputError
from bownership.files.images import PhotoInput, read_photo
from bownership.geometry.borders import trace_borders
from bownership.reports import charts
from bownership.segmenters import redundancy
from bownership.segmenters.base import Segmenter
from bownership.segmenters.table import load_segmenter


def segment(
    photo: PhotoInput,
    method: str = "learned",
    *,
    regions: int | None = None,
    backbone: str | Path | None = None,
    device: str | None = None,
) -> Array:
    """Make a mask for a photo.

    Parameters
    ----------
    photo : str, Path, PIL.Image.Image or (H, W[, C]) array
    method : str
        "learned", "deep" or "redundancy".
    regions : int, optional
        How many regions to make, if the photo has enough. By default the method decides.
    backbone, device : optional
        As for `load_model`.

    Returns
    -------
    (H, W) array of int
        A region's id for each pixel, from 1.

    Examples
    --------
    >>> found = bownership.segment(photo, regions=5)
    >>> found.shape, np.unique(found).tolist()
    ((400, 600), [1, 2, 3, 4, 5])
    """
    segmenter = load_segmenter(method, Runtime.of(backbone, device))
    check_region_count(regions)
    return segmenter.segment(read_photo(photo).image, regions)


def check_region_count(regions: int | None) -> None:
    if regions is not None and regions < 1:
        raise InputError(f"`regions=` must be 1 or more, not {regions}")


def segment_image(photo: PhotoInput, segmenter: Segmenter) -> SegmentedImage:
    picture = read_photo(photo)
    features = segmenter.features_of(picture.image)
    borders = trace_borders(segmenter.segment(picture.image, None, features))
    source, reading = Source(picture.path), Reading(SEGMENTED, len(borders.regions))
    return SegmentedImage(picture.image, borders, {}, source, features=features, reading=reading)


def redundancy_plot(photo: Image.Image) -> str:
    """An SVG of R against the number of segments."""
    levels = redundancy.merge_levels(standard_size(photo))[1]
    best = redundancy.least_redundant(levels)
    lines = {
        "R = H(V|U) / H(V)": [(level.segments, level.redundancy) for level in levels],
        f"chosen: {best.segments} segments": [(best.segments, best.redundancy)],
    }
    return charts.line_chart(lines, "Number of segments", "Redundancy", log_x=True)
