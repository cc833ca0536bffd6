"""CVAT for images 1.1."""

import re
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from bownership.errors import InputError
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.masks import shapes
from bownership.masks.format import (
    Entry,
    MaskFile,
    MaskFormat,
    Objects,
    Shape,
    checked_size,
    stated_size,
)

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

ID_ATTRIBUTE = "region_id"  # CVAT's shapes have no id of their own
_OUTLINES = ("polygon", "mask", "ellipse")
_OTHERS = {
    "box": "boxes",
    "cuboid": "boxes",
    "points": "keypoints",
    "polyline": "lines",
    "skeleton": "keypoints",
}


def _entries(file: MaskFile) -> list[Entry]:
    from xml.etree.ElementTree import parse  # slow to import, and most masks are not XML

    return entries_in(parse(file.path).getroot())


def entries_in(root: Element) -> list[Entry]:
    if root.tag == "annotation":
        raise InputError("is Pascal VOC's list of boxes; give the PNG in SegmentationObject")
    images = root.findall("image")
    if not images:
        raise InputError("has no <image>; export it from CVAT as 'CVAT for images'")
    return [
        Entry(partial(_read_image, image), image.attrib["name"], records=image) for image in images
    ]


def objects_in(image: Element) -> dict[int, list[Element]]:
    """Shapes with the same label and group are one object. Objects are numbered from 1."""
    groups: dict[object, list[Element]] = {}
    for index, shape in enumerate(child for child in image if child.tag in _OUTLINES):
        group = int(shape.get("group_id") or 0)
        groups.setdefault((shape.get("label"), group) if group else index, []).append(shape)
    stated = [
        parts[0].findtext(f"attribute[@name='{ID_ATTRIBUTE}']", "").strip()
        for parts in groups.values()
    ]
    taken = {int(text) for text in stated if text}
    unused = (number for number in count(1) if number not in taken)
    objects: dict[int, list[Element]] = {}
    for text, parts in zip(stated, groups.values(), strict=True):
        objects.setdefault(int(text) if text else next(unused), []).extend(parts)
    return objects


def _read_image(image: Element) -> Objects:
    found = [
        Shape(number, partial(_draw, parts), parts[0].get("label"), max(map(_z, parts)))
        for number, parts in objects_in(image).items()
    ]
    left_out = [_OTHERS[child.tag] for child in image if child.tag in _OTHERS]
    return Objects(
        "CVAT shapes", found, stated_size(image.get("width"), image.get("height")), left_out
    )


def _z(shape: Element) -> float:
    return float(shape.get("z_order") or 0)


def _draw(parts: list[Element], size: Size) -> list[Cutout]:
    return [cutout for shape in parts for cutout in _cutouts(shape, size)]


def _cutouts(shape: Element, size: Size) -> list[Cutout]:
    values = shape.attrib
    if shape.tag == "polygon":
        return shapes.polygon(re.findall(r"[^;,\s]+", values["points"]), size)
    if shape.tag == "ellipse":
        x, y, across, down = (float(values[name]) for name in ("cx", "cy", "rx", "ry"))
        outline = shapes.ellipse_points(x + 1j * y, across, down, float(values.get("rotation", 0)))
        return shapes.polygon(outline, size)
    width, height = checked_size(values["width"], values["height"])
    inside = shapes.expand_runs(values["rle"].split(","), width * height).reshape(height, width)
    return [Cutout(inside, int(float(values["left"])), int(float(values["top"])))]


CVAT = MaskFormat("CVAT", (".xml",), _entries, signs={".xml": rb"<annotations\b"})
