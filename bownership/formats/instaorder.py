"""InstaOrder's JSON: for each image, which instances occlude which."""

import json
from dataclasses import dataclass
from pathlib import Path

from bownership.errors import InputError
from bownership.formats.files import read_json, reading
from bownership.formats.masks.region_map import UNLABELLED_NAME
from bownership.ownership import Ownership


@dataclass(frozen=True)
class Orders:
    image_id: int
    file_name: str | None  # ours have it; InstaOrder's own leave it to the COCO file
    occludes: set[tuple[int, int]]  # front and back, as the mask's ids


def is_order_file(path: Path) -> bool:
    """By its start, since COCO's files are too large to parse twice."""
    with reading(path, "JSON file"), path.open("rb") as file:
        return b'"instance_ids"' in file.read(1 << 20)


def read_orders(path: Path) -> list[Orders]:
    document = read_json(path)
    found = []
    with reading(path, "InstaOrder file"):
        names = {image["id"]: image["file_name"] for image in document.get("images", [])}
        for record in document["annotations"]:
            ids = [int(instance) for instance in record["instance_ids"]]
            claims = [claim for row in record["occlusion"] for claim in row["order"].split("&")]
            places = [[int(place) for place in claim.split("<")] for claim in claims]
            if any(not 0 <= place < len(ids) for pair in places for place in pair):
                raise InputError(f"image {record['image_id']} orders an instance that it lacks")
            occludes = {(ids[front], ids[back]) for front, back in places}
            name = record.get("file_name") or names.get(record["image_id"])
            found.append(Orders(int(record["image_id"]), name and str(name), occludes))
    return found


def encode(result: Ownership, file_name: str) -> bytes:
    """In an order, "0<1" has instance 0 occlude instance 1, and "0<1 & 1<0" goes both ways."""
    regions = {region for border in result.borders for region in border.regions}
    ids = sorted(region for region in regions if result.names.get(region) != UNLABELLED_NAME)
    place = {region: index for index, region in enumerate(ids)}
    between = (b for b in result.occlusions if b.owner in place and b.behind in place)
    claims = {(place[border.owner], place[border.behind]) for border in between}
    orders = [
        {"order": f"{a}<{b} & {b}<{a}" if (b, a) in claims else f"{a}<{b}"}
        for a, b in sorted(claims)
        if a < b or (b, a) not in claims
    ]
    image = {"image_id": result.source.image_id or 0, "file_name": file_name, "instance_ids": ids}
    return json.dumps({"annotations": [{**image, "occlusion": orders, "depth": []}]}).encode()
