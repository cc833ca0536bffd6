"""OpenRaster, the layered format that GIMP and Krita open."""

import io
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile

from PIL import Image

from bownership.files.atomic import writing
from bownership.files.markup import xml_text
from bownership.geometry.regions import Regions

_THUMBNAIL = (256, 256)


def write_openraster(
    path: Path, photo: Image.Image, regions: Regions, layers: Sequence[tuple[int, str]]
) -> None:
    """One layer for each (region, name), front first. The regions have the photo's size."""
    root = Element("image", version="0.0.5", w=str(photo.width), h=str(photo.height))
    stack = SubElement(root, "stack")
    thumbnail = photo.copy()
    thumbnail.thumbnail(_THUMBNAIL)
    with writing(path) as file, ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "image/openraster")  # must be first, and not compressed
        for index, (region, name) in enumerate(layers):
            left, top, inside = regions.cut_out(region)
            layer = Image.new("RGBA", inside.shape[::-1])
            box = (left, top, left + layer.width, top + layer.height)
            layer.paste(photo.crop(box), mask=Image.fromarray(inside))
            source = f"data/{index}.png"
            archive.writestr(source, _png(layer))
            SubElement(stack, "layer", name=xml_text(name), src=source, x=str(left), y=str(top))
        archive.writestr("stack.xml", tostring(root, "utf-8", xml_declaration=True))
        archive.writestr("mergedimage.png", _png(photo))
        archive.writestr("Thumbnails/thumbnail.png", _png(thumbnail))


def _png(image: Image.Image) -> bytes:
    packed = io.BytesIO()
    image.save(packed, "PNG", compress_level=1)
    return packed.getvalue()
