"""InstaOrder's JSON: for each image, which instances occlude which."""

from dataclasses import dataclass
from pathlib import Path

from bownership.errors import InputError
from bownership.files.reading import read_json, reading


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
