"""Imports InstaOrder's JSON: for each image, which instances occlude which."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from bownership.core.truth_map import draw_truth_map
from bownership.datasets.importer import ImportPlan
from bownership.datasets.listing import list_folder
from bownership.datasets.samples import Sample
from bownership.datasets.tables import NOT_LABELS, ImageNames
from bownership.datasets.writing import NewSample
from bownership.errors import InputError, warn_unused
from bownership.files.reading import read_json, reading
from bownership.masks.coco_objects import key


@dataclass(frozen=True)
class Orders:
    image_id: int | str
    file_name: str | None  # ours have it; InstaOrder's own leave it to the COCO file
    occludes: set[tuple[int, int]]  # front and back, as the mask's ids


def is_order_file(path: Path) -> bool:
    """By its start, since COCO's files are too large to parse twice."""
    with reading(path, "JSON file"), path.open("rb") as file:
        return b'"instance_ids"' in file.read(1 << 20)


def read_orders(path: Path) -> list[Orders]:
    document = read_json(path)
    found, predicted = [], 0
    with reading(path, "InstaOrder file"):
        names = {image["id"]: image["file_name"] for image in document.get("images", [])}
        for record in document["annotations"]:
            ids = [int(instance) for instance in record["instance_ids"]]
            claims = [claim for row in record["occlusion"] for claim in row["order"].split("&")]
            places, guesses = (
                {tuple(map(int, claim.split("<"))) for claim in listed}
                for listed in (claims, record.get("predicted", ()))
            )
            if any(not 0 <= place < len(ids) for pair in places for place in pair):
                raise InputError(f"image {record['image_id']} orders an instance that it lacks")
            occludes = {(ids[front], ids[back]) for front, back in places - guesses}
            predicted += len(guesses)
            name = record.get("file_name") or names.get(record["image_id"])
            found.append(Orders(record["image_id"], name and str(name), occludes))
    if predicted and not any(record.occludes for record in found):
        raise InputError(f"{path}: has only predicted orders; {NOT_LABELS}")
    if predicted:
        warn_unused(f"{path}: {predicted:,} of its orders are not used, since they are predicted")
    return found


def plan_instaorder(sources: Sequence[Path]) -> ImportPlan:
    """Label each border between two instances of which just one occludes the other.

    `sources` are the orders, the masks unless the folder has its own, and the folder of photos.
    """
    files = sorted(
        (path for path in sources if not path.is_dir()), key=lambda path: not is_order_file(path)
    )
    folders = [path for path in sources if path.is_dir()]
    if not files or not folders or len(sources) > 3:
        raise InputError("give InstaOrder's JSON, COCO's instances JSON, and the folder of photos")
    orders, *between, photos = files + folders
    masks = between[0] if between else None
    records = read_orders(orders)
    samples = list_folder(photos, masks).samples
    by_name = {sample.name: sample for sample in samples}
    names = ImageNames(by_name)
    by_id = {key(s.mask.entry.image_id): s for s in samples if s.mask and s.mask.entry}
    readers = []
    for record in records:
        name = record.file_name
        if (
            sample := by_name.get(names.find(name) or "")
            if name
            else by_id.get(key(record.image_id))
        ):
            readers.append(partial(_read, sample, record.occludes))
    return ImportPlan(orders, readers, len(records) - len(readers))


def _read(sample: Sample, occludes: set[tuple[int, int]]) -> NewSample:
    image = sample.read()
    claimed = [[(a, b) in occludes, (b, a) in occludes] for a, b in image.borders.side_ids.tolist()]
    claims = np.array(claimed, bool).reshape(-1, 2)
    truth = draw_truth_map(image.borders, (claims & ~claims[:, ::-1]).ravel())
    return NewSample(sample.name, sample.photo, image.mask, [truth], sample.files(), image.reading)
