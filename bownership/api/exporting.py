"""Writes a result in the forms that other tools read."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.errors import InputError, OutputError
from bownership.formats import instaorder, ownership_file, svg, tables
from bownership.formats.files import reading, refuse_to_overwrite, write_bytes
from bownership.formats.images import PhotoInput, read_photo, write_image
from bownership.formats.inputs import Scene, read_scene
from bownership.formats.masks import cvat
from bownership.formats.masks.sources import MaskInput
from bownership.formats.openraster import write_openraster
from bownership.formats.orientation import orientation_maps, write_orientation
from bownership.formats.truth import check_mask_unchanged, sides_in_front
from bownership.formats.truth_map import draw_truth_map
from bownership.geometry.borders import trace_borders
from bownership.geometry.regions import find_regions
from bownership.ownership import Ownership

FORMATS = ("csv", "order", "orientation", "map", "cvat", "ora", "depth", "svg")
_CSV_COLUMNS = (
    *tables.OWNER_COLUMNS,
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
        write_bytes(output, instaorder.encode(result, named.name))
    elif to == "svg":
        write_bytes(output, svg.encode(replace(result, photo=_photo(result, photo, needed=False))))
    else:
        scene = _scene(result, photo, mask, needs_photo=to == "ora")
        with reading(file, "ownership file") if file else nullcontext():
            check_mask_unchanged(result, scene)
            in_front = sides_in_front(result.occlusions, result, scene)
        if to == "map":  # at the mask's size, as a data folder needs it
            write_image(output, Image.fromarray(draw_truth_map(scene.borders, in_front)))
        elif to == "orientation":
            write_orientation(output, _orientation(result, scene, in_front))
        else:
            return _write_layers(result, scene, to, output, named.name)
    return []


def _full_size_mask(result: Ownership, scene: Scene) -> Array:
    width, height = result.size or scene.size
    return scene.borders.regions.resized(height, width)


def _orientation(result: Ownership, scene: Scene, in_front: Array) -> Array:
    if (mask := _full_size_mask(result, scene)) is not scene.mask:
        scene = replace(scene, borders=trace_borders(mask))
        in_front = sides_in_front(result.occlusions, result, scene, strict=False)
    return orientation_maps(scene.borders, in_front)


def _write_layers(result: Ownership, scene: Scene, to: str, output: Path, name: str) -> list[str]:
    regions, layers = find_regions(_full_size_mask(result, scene)), result.layers()
    present = regions.ids.tolist()
    place = {region: index for index, region in enumerate(layers.order)}
    order = sorted(present, key=lambda region: place.get(region, len(place)))
    if to == "cvat":
        write_bytes(output, cvat.encode(regions, order, result.names, name))
    elif to == "depth":
        rank = {region: index for index, region in enumerate(order, 1)}
        depth = regions.paint(np.array([rank[region] for region in present], np.uint16))
        write_image(output, Image.fromarray(depth))
    elif scene.photo:
        picture = scene.photo.resize(result.size or scene.size)
        write_openraster(output, picture, regions, [(each, result.name(each)) for each in order])
    broken = (result.borders[index] for index in layers.broken)
    return [f"{result.describe(border)} ({border.probability:.0%})" for border in broken]


def _photo(result: Ownership, given: PhotoInput | None, needed: bool) -> Image.Image | None:
    found = _find(given, result.photo, result.source.photo, "--photo", needed)
    return None if found is None else read_photo(found).image


def _scene(
    result: Ownership, photo: PhotoInput | None, mask: MaskInput | None, needs_photo: bool
) -> Scene:
    source = result.source
    if mask is None and result.mask is not None:
        image = _photo(result, photo, needs_photo)
        return Scene(image, trace_borders(result.mask), result.names, source)
    regions = _find(mask, None, source.mask, "--mask", needed=True)
    return read_scene(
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
            tables.NO_OCCLUSION if border.status == "no-occlusion" else border.owner,
            *border.middle,
            border.probability,
            border.occlusion,
            round(border.length, 1),
            border.status,
            *(result.names.get(region) for region in border.regions),
        ]
        for border in result.borders
    ]
    return tables.encode_rows(_CSV_COLUMNS, rows)
