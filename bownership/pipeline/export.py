"""Writes a result in the forms that other tools read."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core import ownership_file
from bownership.core.image import SegmentedImage
from bownership.core.labelling import NO_OCCLUSION, OWNER_COLUMNS
from bownership.core.result import Ownership
from bownership.core.truth_map import draw_truth_map
from bownership.datasets.truth import check_mask_unchanged, sides_in_front
from bownership.errors import InputError, OutputError
from bownership.exports import cvat, svg
from bownership.exports.openraster import write_openraster
from bownership.exports.order import encode as encode_order
from bownership.exports.orientation import orientation_maps, write_orientation
from bownership.files.atomic import refuse_to_overwrite, write_bytes
from bownership.files.csv_tables import encode_rows
from bownership.files.images import PhotoInput, read_photo, write_image
from bownership.files.reading import reading
from bownership.geometry.borders import trace_borders
from bownership.geometry.regions import find_regions
from bownership.masks.fitting import read_image
from bownership.masks.sources import MaskInput

FORMATS = ("csv", "order", "orientation", "map", "cvat", "ora", "depth", "svg")
_CSV_COLUMNS = (
    *OWNER_COLUMNS,
    "x",
    "y",
    "probability",
    "occlusion",
    "length",
    "status",
    "name_a",
    "name_b",
)


def export(
    result: Ownership | str | Path,
    to: str,
    output: str | Path,
    *,
    photo: PhotoInput | None = None,
    mask: MaskInput | None = None,
) -> list[str]:
    """Write a result, or an ownership file, as one of FORMATS.

    `photo` and `mask` are needed only where the result neither holds them nor says where they are.
    Returns what a layer order had to go against, to break cycles.
    """
    if to not in FORMATS:
        raise InputError(f"cannot export to {to!r}; the formats are {', '.join(FORMATS)}")
    output, file = Path(output), None if isinstance(result, Ownership) else Path(result)
    result = result if isinstance(result, Ownership) else ownership_file.load(result)
    given = [Path(path) for path in (photo, mask) if isinstance(path, str | Path)]
    refuse_to_overwrite(output, file, result.source.photo, result.source.mask, *given)
    if to in ("map", "depth") and output.suffix.lower() != ".png":
        raise OutputError(f"{output}: name the {to} with the ending .png")
    named = Path(photo) if isinstance(photo, str | Path) else result.source.photo
    named = named or Path((result.source.mask or file or Path("image")).stem)
    if to == "csv":
        write_bytes(output, _as_csv(result, named.stem if named.suffix else named.name))
    elif to == "order":
        write_bytes(output, encode_order(result, named.name))
    elif to == "svg":
        write_bytes(output, svg.encode(replace(result, photo=_photo(result, photo, needed=False))))
    else:
        image = _image(result, photo, mask, needs_photo=to == "ora")
        with reading(file, "ownership file") if file else nullcontext():
            check_mask_unchanged(result, image)
            in_front = sides_in_front(result.occlusions, result, image)
        if to == "map":  # at the mask's size, as a data folder needs it
            write_image(output, Image.fromarray(draw_truth_map(image.borders, in_front)))
        elif to == "orientation":
            write_orientation(output, _orientation(result, image, in_front))
        else:
            return _write_layers(result, image, to, output, named.name)
    return []


def _full_size_mask(result: Ownership, image: SegmentedImage) -> Array:
    width, height = result.size or image.size
    return image.borders.regions.resized(height, width)


def _orientation(result: Ownership, image: SegmentedImage, in_front: Array) -> Array:
    if (mask := _full_size_mask(result, image)) is not image.mask:
        image = replace(image, borders=trace_borders(mask))
        in_front = sides_in_front(result.occlusions, result, image, strict=False)
    return orientation_maps(image.borders, in_front)


def _write_layers(
    result: Ownership, image: SegmentedImage, to: str, output: Path, name: str
) -> list[str]:
    regions, layers = find_regions(_full_size_mask(result, image)), result.layers()
    present = regions.ids.tolist()
    place = {region: index for index, region in enumerate(layers.order)}
    order = sorted(present, key=lambda region: place.get(region, len(place)))
    if to == "cvat":
        write_bytes(output, cvat.encode(regions, order, result.names, name))
    elif to == "depth":
        rank = {region: index for index, region in enumerate(order, 1)}
        depth = regions.paint(np.array([rank[region] for region in present], np.uint16))
        write_image(output, Image.fromarray(depth))
    elif image.photo:
        picture = image.photo.resize(result.size or image.size)
        write_openraster(output, picture, regions, [(each, result.name(each)) for each in order])
    broken = (result.borders[index] for index in layers.broken)
    return [f"{result.describe(border)} ({border.probability:.0%})" for border in broken]


def _photo(result: Ownership, given: PhotoInput | None, needed: bool) -> Image.Image | None:
    found = _find(given, result.photo, result.source.photo, "--photo", needed)
    return None if found is None else read_photo(found).image


def _image(
    result: Ownership, photo: PhotoInput | None, mask: MaskInput | None, needs_photo: bool
) -> SegmentedImage:
    source = result.source
    if mask is None and result.mask is not None:
        picture = _photo(result, photo, needs_photo)
        return SegmentedImage(picture, trace_borders(result.mask), result.names, source)
    regions = _find(mask, None, source.mask, "--mask", needed=True)
    return read_image(
        _find(photo, None, source.photo, "--photo", needs_photo), regions, source.annotator
    )


def _find(given: Any, held: Any, recorded: Path | None, option: str, needed: bool) -> Any:
    if given is not None or held is not None:
        return held if given is None else given
    if recorded and recorded.exists():
        return recorded
    if needed:
        lost = f"{recorded} is gone" if recorded else "the result does not say where it is"
        raise InputError(f"this export needs the {option[2:]}, and {lost}; give it with {option}")
    return None


def _as_csv(result: Ownership, image: str) -> bytes:
    rows = [
        [
            image,
            *border.regions,
            NO_OCCLUSION if border.status == "no-occlusion" else border.owner,
            *border.middle,
            border.probability,
            border.occlusion,
            round(border.length, 1),
            border.status,
            *(result.names.get(region) for region in border.regions),
        ]
        for border in result.borders
    ]
    return encode_rows(_CSV_COLUMNS, rows)
