"""CVAT for images 1.1, with the layer order as `z_order`."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from bownership.exports.format import Export
from bownership.exports.subject import Subject
from bownership.files.markup import xml_text
from bownership.files.outputs import OutputKind
from bownership.masks.cvat import ID_ATTRIBUTE


def _encode(subject: Subject, ending: str) -> bytes:
    """A document with a mask for each region. CVAT draws a higher `z_order` in front."""
    regions, front_first = subject.regions_front_first()
    names, photo = subject.result.names, subject.photo_name.name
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


CVAT = Export(OutputKind("CVAT file", (".xml",)), _encode, is_layered=True)
