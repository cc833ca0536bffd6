"""COCO files: instances, and panoptic segments with their PNGs."""

from collections import defaultdict
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from bownership.errors import InputError
from bownership.files.images import open_image
from bownership.geometry.blends import pack
from bownership.geometry.overlaps import Cutout
from bownership.geometry.sizes import Size
from bownership.masks import shapes
from bownership.masks.format import Entry, MaskFile, MaskFormat, Objects, checked_size
from bownership.masks.region_map import RegionMap, named_map

Record = dict[str, Any]


def _entries(file: MaskFile) -> list[Entry]:
    document, path = file.json, file.path
    categories = {item["id"]: item.get("name") for item in document.get("categories", [])}
    by_image = defaultdict(list)
    for annotation in document["annotations"]:
        by_image[annotation.get("image_id")].append(annotation)
    if "images" not in document:  # SA-1B has one file for each image
        by_image = defaultdict(list, {None: document["annotations"]})
    found = []
    for image in document["images"] if "images" in document else [document["image"]]:
        name, annotations = str(image["file_name"]), by_image[image.get("id")]
        if annotations and "segments_info" in annotations[0]:
            png = path.with_suffix("") / PureWindowsPath(annotations[0]["file_name"]).name
            png = png if png.parent.is_dir() else path.with_name(png.name)
            names = _names(annotations[0]["segments_info"], categories)
            found.append(Entry(partial(_panoptic, png, names), name, (png,), image.get("id")))
        else:
            read = partial(_instances, image, annotations, _names(annotations, categories))
            found.append(Entry(read, name, image_id=image.get("id")))
    return found


def _names(records: list[Record], categories: dict[Any, str]) -> dict[int, str]:
    named = (record for record in records if record.get("category_id") in categories)
    return {int(record["id"]): categories[record["category_id"]] for record in named}


def _panoptic(png: Path, names: dict[int, str]) -> RegionMap:
    ids = pack(np.asarray(open_image(png)[0].convert("RGB")))
    return named_map(ids, names, unlabelled=0)


def _instances(image: Record, annotations: list[Record], names: dict[int, str]) -> Objects:
    size = checked_size(image["width"], image["height"])
    outlined = [annotation for annotation in annotations if annotation.get("segmentation")]
    if annotations and not outlined:
        raise InputError(f"has only boxes for {image['file_name']}, and borders need outlines")
    if len({annotation["id"] for annotation in outlined}) < len(outlined):
        raise InputError(f"gives two objects of {image['file_name']} the same id")
    return Objects((_cutouts(annotation, size) for annotation in outlined), size, names)


def _cutouts(annotation: Record, size: Size) -> list[Cutout]:
    region, outline = int(annotation["id"]), annotation["segmentation"]
    z = -1 if annotation.get("iscrowd") else 0  # a crowd never hides a single object
    if isinstance(outline, dict):
        return shapes.cropped(region, shapes.run_length_mask(outline), size, z)
    parts = outline if isinstance(outline[0], list) else [outline]
    return [cutout for part in parts for cutout in shapes.polygon(region, part, size, z)]


COCO = MaskFormat("COCO", (".json",), _entries, lambda file: "annotations" in file.json)
