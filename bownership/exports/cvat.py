"""CVAT for images 1.1, with the layer order as `z_order`. CVAT draws a higher one in front."""

import codecs
import re
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring, indent, tostring
from xml.parsers import expat

import numpy as np

from bownership.errors import InputError
from bownership.exports.annotated import (
    Annotated,
    annotated,
    own_files,
    placed,
    several_files,
    strangers,
)
from bownership.exports.format import JoinedExport
from bownership.exports.photo_names import photo_names
from bownership.exports.subject import Subject
from bownership.files.markup import escape, xml_text
from bownership.files.outputs import OutputKind
from bownership.files.reading import reading
from bownership.geometry.cover import Cutout
from bownership.geometry.sizes import Size
from bownership.masks.cvat import ID_ATTRIBUTE, entries_in, objects_in
from bownership.masks.edited import Edits

# A start tag up to the value of its z_order or, if it has none, to its last attribute.
_UP_TO_Z = re.compile(
    rb"""<\w+(?:\s+(?!z_order\s*=)[^\s=>]+\s*=\s*(?:"[^"]*"|'[^']*'))*"""
    rb"""(?:\s+z_order\s*=\s*["']([^"']*))?"""
)
_IMAGE = re.compile(rb"""(?s)<image(?:"[^"]*"|'[^']*'|[^'">])*?(?:/>|>.*?</image\s*>)""")


def _part(subject: Subject) -> Annotated:
    return annotated(subject, lambda kind: kind.startswith("CVAT"), _geometry)


def _geometry(cutout: Cutout, size: Size) -> str:
    """As a mask's attributes."""
    flat, (height, width) = cutout.inside.ravel(), cutout.inside.shape
    edges = np.flatnonzero(flat[1:] != flat[:-1]) + 1
    ends = np.concatenate([[0] * (1 + int(flat[0])), edges, [flat.size]])
    runs = str((ends[1:] - ends[:-1]).tolist())[1:-1]
    return f'rle="{runs}" left="{cutout.left}" top="{cutout.top}" width="{width}" height="{height}"'


def _z_order(part: Annotated) -> dict[int, int]:
    """From 1, so that a shape which does not show can stay beneath them all."""
    deepest = max(part.layers.values(), default=0)
    return {region: deepest + 1 - layer for region, layer in part.layers.items()}


def _join(parts: Sequence[Annotated], notes: list[str]) -> bytes:
    files = own_files(parts)
    if len(files) > 1:
        raise several_files(files)
    return _own(files[0], parts, notes) if files else _new(parts, notes)


def _own(path: Path, parts: Sequence[Annotated], notes: list[str]) -> bytes:
    """Edits the text, so that every other byte stays as it is."""
    with reading(path, "CVAT file"):
        content = path.read_bytes()
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            content = re.sub(r"^<\?xml[^>]*>", "", content.decode("utf-16")).encode()
        root, wanted = fromstring(content), dict[Element, int]()
        edited = {}
        for part, image in placed(parts, entries_in(root), notes):
            if part.edits:
                edited[image] = _edited(image, part, part.edits)
                continue
            order = _z_order(part)
            for region, shapes in objects_in(image).items():
                wanted |= dict.fromkeys(shapes, order.get(region, 0))
        pieces, done = [], 0
        for element, start in zip(root.iter(), _starts(content), strict=True):
            if element in edited and (whole := _IMAGE.match(content, start)):
                pieces += [content[done:start], edited[element]]
                done = whole.end()
            if element not in wanted:
                continue
            if not (tag := _UP_TO_Z.match(content, start)):
                raise InputError("has a shape within an entity, which cannot be edited")
            form = b' z_order="%d"' if tag[1] is None else b"%d"
            pieces += [content[done : tag.end() - len(tag[1] or b"")], form % wanted[element]]
            done = tag.end()
    return b"".join([*pieces, content[done:]])


def _edited(image: Element, part: Annotated, edits: Edits) -> bytes:
    """An object that was reshaped becomes one mask, which keeps its attributes."""
    image, order = deepcopy(image), _z_order(part)
    objects, drawn = objects_in(image), {region: rest for region, *rest in part.shapes}
    for region, shapes in objects.items():
        for shape in shapes:
            shape.set("z_order", str(0 if region in edits.added else order.get(region, 0)))
            if region in edits.reshaped:
                image.remove(shape)
            elif region in edits.renamed and region in drawn:
                shape.set("label", xml_text(drawn[region][0]))
    for region in sorted(drawn.keys() & (edits.added | edits.reshaped)):
        label, pixels = drawn[region]
        mask = fromstring(
            f'<mask label="{escape(label)}" source="manual" occluded="0" {pixels} '
            f'z_order="{order.get(region, 1)}"/>'
        )
        mask.extend(objects.get(region, [[]])[0] if region in edits.reshaped else [])
        image.append(mask)
    indent(image, level=1)
    return bytes(tostring(image).rstrip())  # in ASCII, which suits any encoding of the rest


def _starts(content: bytes) -> list[int]:
    """Where each element begins."""
    parser, starts = expat.ParserCreate(), list[int]()
    parser.StartElementHandler = lambda *_: starts.append(parser.CurrentByteIndex)
    parser.Parse(content, True)
    return starts


def _new(parts: Sequence[Annotated], notes: list[str]) -> bytes:
    """A mask for each instance. It is written as text, since a tree of them all would be slow."""
    labels = sorted({label for part in parts for _, label, _ in part.shapes})
    lines = ['<?xml version="1.0" encoding="utf-8"?>', "<annotations>", "  <version>1.1</version>"]
    lines.append("  <meta>\n    <task>\n      <labels>")
    lines += [
        f"        <label><name>{escape(label)}</name><attributes><attribute>"
        f"<name>{ID_ATTRIBUTE}</name><mutable>False</mutable><input_type>text</input_type>"
        "<default_value></default_value><values></values></attribute></attributes></label>"
        for label in labels
    ]
    lines.append("      </labels>\n    </task>\n  </meta>")
    names = photo_names([part.photo for part in parts], notes)
    # Where a name matches no frame, CVAT takes the id as a frame's number. None is negative.
    for number, (part, name) in enumerate(zip(parts, names, strict=True), 1):
        (width, height), order = part.size, _z_order(part)
        lines.append(
            f'  <image id="-{number}" name="{escape(name)}" width="{width}" height="{height}">'
        )
        lines += [
            f'    <mask label="{escape(label)}" source="auto" occluded="0" {pixels} '
            f'z_order="{order.get(region, 1)}">'
            f'<attribute name="{ID_ATTRIBUTE}">{region}</attribute></mask>'
            for region, label, pixels in part.shapes
        ]
        lines.append("  </image>")
    shown = ", ".join(labels[:10]) + f" and {len(labels) - 10:,} more" * (len(labels) > 10)
    notes.append(f"The CVAT task needs these labels: {shown or 'none'}.")
    return "\n".join([*lines, "</annotations>"]).encode()


CVAT = JoinedExport(
    kind=OutputKind("CVAT file", (".xml",), in_blanks=True),
    part=_part,
    join=_join,
    left_out=strangers,
    takes=("groups",),
)
