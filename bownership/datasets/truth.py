"""Gathers a sample's known owners from its truth maps, ownership files and table rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bownership.core import ownership_file
from bownership.core.image import SegmentedImage
from bownership.core.labelling import Labelling, label_sides
from bownership.core.matching import describe_unused, match_labels
from bownership.core.truth_map import read_truth_map
from bownership.datasets.samples import Sample
from bownership.datasets.tables import OwnerRow
from bownership.errors import InputError, warn_unused
from bownership.files.reading import naming
from bownership.files.seal import read_seal


@dataclass(frozen=True)
class Truth:
    labellings: list[Labelling]
    scene: str | None
    accepted_from: str | None  # the digest of a model whose proposals were accepted as labels


def read_truth(sample: Sample, image: SegmentedImage) -> Truth:
    """Warns of each label that it does not use."""
    labellings = [read_truth_map(path, image.mask) for path in sample.truth_maps if _is_truth(path)]
    if sample.owner_rows:
        labellings.append(_from_rows(sample.owner_rows, image))
    scene = accepted_from = None
    for path in sample.annotations:
        saved = ownership_file.load(path)
        scene = scene or saved.scene
        if not saved.labels:
            continue
        with naming(path):
            found = match_labels(saved, image)
        for line in describe_unused(saved, found):
            warn_unused(f"{path}: {line}")
        labellings.append(label_sides(image.borders, found.in_front(), found.flat()))
        if any(border.status == "accepted" for border in saved.labels):
            accepted_from = accepted_from or saved.model_digest
    return Truth(labellings, scene or sample.scene, accepted_from)


def _is_truth(path: Path) -> bool:
    """A map cannot say which of its owners are predicted, so one with any is left out whole."""
    seal = read_seal(path)
    if seal and seal.holds == "both":
        warn_unused(
            f"{path}: is not used, since some of its owners are predicted; "
            "put the ownership file in annotations/, where the labels can be told from those"
        )
    elif seal and seal.holds == "predictions":
        warn_unused(f"{path}: is not used, since its owners are predicted")
    return seal is None or seal.holds == "labels"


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
