"""CVAT for images 1.1."""

import re
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from bownership.errors import InputError
from bownership.geometry.overlaps import Cutout
from bownership.geometry.sizes import Size
from bownership.masks import shapes
from bownership.masks.format import Entry, MaskFile, MaskFormat, Objects, checked_size

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

ID_ATTRIBUTE = "region_id"  # CVAT's shapes have no id of their own
_OUTLINES = ("polygon", "mask", "ellipse")


def _entries(file: MaskFile) -> list[Entry]:
    from xml.etree.ElementTree import parse  # slow to import, and most masks are not XML

    root = parse(file.path).getroot()
    images = root.findall("image")
    if not images:
        raise InputError("has no <image>; export it from CVAT as 'CVAT for images'")
    return [Entry(partial(_read_image, image), image.attrib["name"]) for image in images]


def _read_image(image: "Element") -> Objects:
    """Shapes with the same label and group are one object. Objects are numbered from 1."""
    size = checked_size(image.attrib["width"], image.attrib["height"])
    groups: dict[object, list[Element]] = {}
    for index, shape in enumerate(child for child in image if child.tag in _OUTLINES):
        group = int(shape.get("group_id") or 0)
        groups.setdefault((shape.get("label"), group) if group else index, []).append(shape)
    if not groups and image.find("box") is not None:
        raise InputError(f"has only boxes for {image.get('name')}, and borders need outlines")
    stated = [
        parts[0].findtext(f"attribute[@name='{ID_ATTRIBUTE}']", "").strip()
        for parts in groups.values()
    ]
    taken = {int(text) for text in stated if text}
    unused = (number for number in count(1) if number not in taken)
    objects: dict[int, list[Element]] = {}
    for text, parts in zip(stated, groups.values(), strict=True):
        objects.setdefault(int(text) if text else next(unused), []).extend(parts)
    cutouts = (
        [cutout for shape in parts for cutout in _cutouts(number, shape, size)]
        for number, parts in objects.items()
    )
    return Objects(cutouts, size, {n: parts[0].attrib["label"] for n, parts in objects.items()})


def _cutouts(region: int, shape: "Element", size: Size) -> list[Cutout]:
    values, z = shape.attrib, float(shape.get("z_order") or 0)
    if shape.tag == "polygon":
        return shapes.polygon(region, re.split("[;,]", values["points"].strip("; ")), size, z)
    if shape.tag == "ellipse":
        x, y, across, down = (float(values[name]) for name in ("cx", "cy", "rx", "ry"))
        outline = shapes.ellipse_points(x + 1j * y, across, down, float(values.get("rotation", 0)))
        return shapes.polygon(region, outline, size, z)
    width, height = checked_size(values["width"], values["height"])
    inside = shapes.expand_runs(values["rle"].split(","), width * height).reshape(height, width)
    return [Cutout(region, inside, int(float(values["left"])), int(float(values["top"])), z)]


CVAT = MaskFormat("CVAT", (".xml",), _entries)
