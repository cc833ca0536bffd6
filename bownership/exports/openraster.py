"""OpenRaster, the layered format that GIMP and Krita open."""

import io
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile, ZipInfo

from bownership.exports.format import FileExport
from bownership.exports.layer_stack import TAKES, LayerStack
from bownership.exports.subject import Subject
from bownership.files.fast_png import encode_png
from bownership.files.images import encode_image
from bownership.files.markup import xml_text
from bownership.files.outputs import OutputKind
from bownership.limits import MAX_REGIONS

_THUMBNAIL = 256


def _encode(subject: Subject, ending: str) -> bytes:
    # GIMP blends this format's layers in linear light, and Krita does not. Only soft pixels that
    # keep the photo's colour flatten to it in both.
    layers = LayerStack(subject, MAX_REGIONS, unmix=False)
    (merged, _, _), *pngs = layers.encoded(
        lambda each: (encode_png(each.pixels, None, layers.profile), each.left, each.top),
        merged=True,
    )
    root = Element("image", version="0.0.5", w=str(layers.size[0]), h=str(layers.size[1]))
    stack, files = SubElement(root, "stack"), {"mimetype": b"image/openraster"}  # it must be first
    for index, (name, (png, x, y)) in enumerate(zip(layers.names, pngs, strict=True)):
        files[source := f"data/{index}.png"] = png
        SubElement(stack, "layer", name=xml_text(name), src=source, x=str(x), y=str(y))
    files["stack.xml"] = tostring(root, "utf-8", xml_declaration=True)
    files["mergedimage.png"] = merged
    thumbnail = layers.photo.reduce(-(-max(layers.size) // _THUMBNAIL))
    files["Thumbnails/thumbnail.png"] = encode_image(thumbnail, ".png")
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content)  # without a date, so the bytes never vary
    return packed.getvalue()


OPENRASTER = FileExport(kind=OutputKind("OpenRaster file", (".ora",)), encode=_encode, takes=TAKES)
