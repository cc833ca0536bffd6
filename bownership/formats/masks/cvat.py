"""CVAT for images 1.1, read and written."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, parse, tostring

import numpy as np

from bownership.errors import InputError
from bownership.formats.markup import xml_text
from bownership.formats.masks import shapes
from bownership.formats.masks.region_map import Entry, RegionMap, Size, checked_size, from_objects
from bownership.geometry.overlaps import Piece
from bownership.geometry.regions import Regions

ID_ATTRIBUTE = "region_id"  # CVAT's shapes have no id of their own
_OUTLINES = ("polygon", "mask", "ellipse")


def entries(path: Path) -> list[Entry]:
    root = parse(path).getroot()
    images = root.findall("image")
    if not images:
        raise InputError("has no <image>; export it from CVAT as 'CVAT for images'")
    return [Entry(image.attrib["name"], partial(_read_image, image)) for image in images]


def _read_image(image: Element) -> RegionMap:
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
    pieces = (
        [piece for shape in parts for piece in _pieces(number, shape, size)]
        for number, parts in objects.items()
    )
    return from_objects(pieces, size, {n: parts[0].attrib["label"] for n, parts in objects.items()})


def _pieces(region: int, shape: Element, size: Size) -> list[Piece]:
    values, z = shape.attrib, float(shape.get("z_order") or 0)
    if shape.tag == "polygon":
        return shapes.polygon(region, re.split("[;,]", values["points"].strip("; ")), size, z)
    if shape.tag == "ellipse":
        x, y, across, down = (float(values[name]) for name in ("cx", "cy", "rx", "ry"))
        outline = shapes.ellipse_points(x + 1j * y, across, down, float(values.get("rotation", 0)))
        return shapes.polygon(region, outline, size, z)
    width, height = checked_size(values["width"], values["height"])
    inside = shapes.expand_runs(values["rle"].split(","), width * height).reshape(height, width)
    return [Piece(region, inside, int(float(values["left"])), int(float(values["top"])), z)]


def encode(
    regions: Regions, front_first: Sequence[int], names: Mapping[int, str], photo: str
) -> bytes:
    """A document with a mask for each region. CVAT draws a higher `z_order` in front."""
    labels = {region: xml_text(names.get(region, "region")) for region in front_first}
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    declared = SubElement(SubElement(SubElement(root, "meta"), "task"), "labels")
    for name in sorted(set(labels.values())):
        label = SubElement(declared, "label")
        SubElement(label, "name").text = name
        attribute = SubElement(SubElement(label, "attributes"), "attribute")
        for tag, text in (("name", ID_ATTRIBUTE), ("mutable", "False"), ("input_type", "text")):
            SubElement(attribute, tag).text = text
    height, width = map(str, regions.mask.shape)
    image = SubElement(root, "image", id="0", name=xml_text(photo), width=width, height=height)
    for z, region in enumerate(reversed(front_first)):
        left, top, inside = regions.cut_out(region)
        edges = np.flatnonzero(np.diff(inside.ravel(), prepend=False))
        runs = ", ".join(map(str, np.diff(edges, prepend=0, append=inside.size)))
        place = {
            "left": left,
            "top": top,
            "width": inside.shape[1],
            "height": len(inside),
            "z_order": z,
        }
        shape = SubElement(
            image, "mask", label=labels[region], source="auto", occluded="0", rle=runs
        )
        shape.attrib.update({name: str(value) for name, value in place.items()})
        SubElement(shape, "attribute", name=ID_ATTRIBUTE).text = str(region)
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True))
