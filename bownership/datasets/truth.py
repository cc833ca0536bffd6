"""Gathers a sample's known owners from its truth maps, ownership file and table rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bownership.arrays import Array, members
from bownership.core import ownership_file
from bownership.core.image import SegmentedImage
from bownership.core.labelling import Labelling, label_sides, nearest_sides
from bownership.core.result import Border, Ownership
from bownership.core.truth_map import read_truth_map
from bownership.datasets.samples import Sample
from bownership.datasets.tables import OwnerRow
from bownership.errors import InputError
from bownership.files.reading import reading


@dataclass(frozen=True)
class Truth:
    labellings: list[Labelling]
    scene: str | None
    accepted_from: str | None  # the digest of a model whose proposals were accepted as labels


def read_truth(sample: Sample, image: SegmentedImage) -> Truth:
    labellings = [read_truth_map(path, image.mask) for path in sample.truth_maps]
    if sample.owner_rows:
        labellings.append(_from_rows(sample.owner_rows, image))
    if sample.annotation is None:
        return Truth(labellings, sample.scene, None)
    saved = ownership_file.load(sample.annotation)
    confirmed = [border for border in saved.borders if border.status != "predicted"]
    if confirmed:
        with reading(sample.annotation, "ownership file"):
            check_mask_unchanged(saved, image)
            owned = [border for border in confirmed if border.status != "no-occlusion"]
            flat = [border for border in confirmed if border.status == "no-occlusion"]
            in_front, marked = (
                sides_in_front(owned, saved, image),
                sides_in_front(flat, saved, image),
            )
        labellings.append(label_sides(image.borders, in_front, marked[0::2] | marked[1::2]))
    accepted = any(border.status == "accepted" for border in confirmed)
    return Truth(labellings, saved.scene or sample.scene, saved.model_digest if accepted else None)


def check_mask_unchanged(saved: Ownership, image: SegmentedImage) -> None:
    if saved.mask_digest not in (None, image.borders.regions.digest()):
        mask = image.source.mask or "the mask"
        raise InputError(f"was made for another mask: {mask} has changed since")


def sides_in_front(
    listed: list[Border], saved: Ownership, image: SegmentedImage, strict: bool = True
) -> Array:
    """(2B,) the traced sides that own the listed borders. If `strict`, all must match."""
    borders = image.borders
    if not listed:
        return np.zeros(2 * len(borders), bool)
    scale = np.array(image.mask.shape[::-1]) / (saved.size or image.size)
    starts = np.concatenate([border.points[:-1] for border in listed]) * scale
    spans = np.concatenate([np.diff(border.points, axis=0) for border in listed]) * scale
    of_segment = members(np.array([len(border.points) - 1 for border in listed]))[0]
    cracks = np.clip(np.rint(np.abs(spans).sum(axis=1)), 1, sum(image.mask.shape)).astype(int)
    segment, step = members(cracks)
    points = starts[segment] + spans[segment] * ((step + 0.5) / cracks[segment])[:, None]
    which = of_segment[segment]
    front, back = np.array([(border.owner, border.behind) for border in listed])[which].T
    sides = nearest_sides(borders, Labelling(points, front, back, np.ones(len(points), bool)))
    if strict and len(lost := np.flatnonzero(np.bincount(which, sides >= 0) == 0)):
        first, second = listed[lost[0]].regions
        raise InputError(f"has a border between {first} and {second} that is not in the mask")
    votes = np.bincount(sides[sides >= 0], minlength=2 * len(borders))
    covers_half = 2 * votes >= np.repeat(borders.lengths, 2)
    return np.asarray(covers_half & (votes > votes[np.arange(len(votes)) ^ 1]))


def _from_rows(rows: Sequence[OwnerRow], image: SegmentedImage) -> Labelling:
    borders = image.borders
    ids = borders.side_ids
    by_pair: dict[frozenset[int], list[int]] = {}
    for border, pair in enumerate(ids.tolist()):
        by_pair.setdefault(frozenset(pair), []).append(border)
    middles = image.in_photo(borders.middles())
    said: dict[int, int | None] = {}
    for row in rows:
        found = by_pair.get(frozenset(row.regions))
        if found is None:
            first, second = row.regions
            raise InputError(f"{row.place}: the mask has no border between {first} and {second}")
        if row.point:
            found = [found[np.linalg.norm(middles[found] - row.point, axis=1).argmin()]]
        if any(said.setdefault(border, row.owner) != row.owner for border in found):
            raise InputError(f"{row.place}: an earlier line gives this border another owner")
    in_front, flat = np.zeros(ids.shape, bool), np.zeros(len(ids), bool)
    for border, owner in said.items():
        in_front[border], flat[border] = ids[border] == owner, owner is None
    return label_sides(borders, in_front.ravel(), flat)
