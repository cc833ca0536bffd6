"""OpenRaster, the layered format that GIMP and Krita open."""

import io
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile, ZipInfo

from PIL import Image

from bownership.exports.format import FileExport
from bownership.exports.subject import Subject
from bownership.files.markup import xml_text
from bownership.files.outputs import OutputKind
from bownership.geometry.regions import find_regions

_THUMBNAIL = (256, 256)


def _encode(subject: Subject, ending: str) -> bytes:
    """One layer for each region, front first."""
    regions, order = find_regions(subject.full_size_mask), sum(subject.planes, [])  # noqa
    photo, packed = subject.photo.resize(regions.mask.shape[::-1]), io.BytesIO()
    root = Element("image", version="0.0.5", w=str(photo.width), h=str(photo.height))
    stack = SubElement(root, "stack")
    thumbnail = photo.copy()
    thumbnail.thumbnail(_THUMBNAIL)
    with ZipFile(packed, "w") as archive:
        archive.writestr(
            ZipInfo("mimetype"), "image/openraster"
        )  # must be first, and not compressed
        for index, region in enumerate(order):
            left, top, inside = regions.cut_out(region)
            layer = Image.new("RGBA", inside.shape[::-1])
            box = (left, top, left + layer.width, top + layer.height)
            layer.paste(photo.crop(box), mask=Image.fromarray(inside))
            name, source = subject.result.name(region), f"data/{index}.png"
            archive.writestr(ZipInfo(source), _png(layer))
            SubElement(stack, "layer", name=xml_text(name), src=source, x=str(left), y=str(top))
        archive.writestr(ZipInfo("stack.xml"), tostring(root, "utf-8", xml_declaration=True))
        archive.writestr(ZipInfo("mergedimage.png"), _png(photo))
        archive.writestr(ZipInfo("Thumbnails/thumbnail.png"), _png(thumbnail))
    return packed.getvalue()


def _png(image: Image.Image) -> bytes:
    packed = io.BytesIO()
    image.save(packed, "PNG", compress_level=1)
    return packed.getvalue()


OPENRASTER = FileExport(
    kind=OutputKind("OpenRaster file", (".ora",)), encode=_encode, takes=("groups",)
)
