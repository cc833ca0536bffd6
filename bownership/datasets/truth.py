"""Gathers a sample's known owners from its truth maps, ownership files and table rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.core import ownership_file
from bownership.core.border import Border
from bownership.core.image import SegmentedImage
from bownership.core.labelling import (
    REACH_PIXELS,
    Labelling,
    label_sides,
    nearest_cracks,
    nearest_sides,
)
from bownership.core.matching import BorderMatch, describe_unused, match_labels
from bownership.core.reading import EDITED
from bownership.core.truth_map import read_truth_map
from bownership.datasets.samples import Sample
from bownership.datasets.tables import OwnerRow
from bownership.errors import InputError, warn_unused
from bownership.files.reading import naming
from bownership.files.seal import read_seal
from bownership.geometry.cuts import NO_CUTS, cut_borders, cuts_at

Note = Callable[[str], None]


@dataclass(frozen=True)
class Truth:
    labellings: list[Labelling]
    scene: str | None
    accepted_from: str | None  # the digest of a model whose proposals were accepted as labels


def read_truth(sample: Sample, image: SegmentedImage) -> Truth:
    """Warns of each label that it does not use."""
    given, own = given_labellings(sample, image, warn_unused), []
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
        labels = _labelling(found, _is_own) if given else _labelling(found, bool)
        own += [labels] if len(labels.front) or not given else []
        if any(entry.basis == "overruling" for entry in saved.labels):
            given = [_overruled(labelling, found) for labelling in given]
        if any(border.status == "accepted" for border in saved.labels):
            accepted_from = accepted_from or saved.model_digest
    return Truth(given + own, scene or sample.scene, accepted_from)


def given_labellings(sample: Sample, image: SegmentedImage, note: Note) -> list[Labelling]:
    """Those in `truth/` and `owners.csv`. `note` gets a line for each label that is not used."""
    maps = [path for path in sample.truth_maps if is_truth(path, note)]
    labellings = [read_truth_map(path, image.mask) for path in maps]
    return labellings + ([_from_rows(sample.owner_rows, image, note)] if sample.owner_rows else [])


def _is_own(entry: Border) -> bool:
    return entry.basis != "copied"


def _labelling(found: BorderMatch, is_wanted: Callable[[Border], bool]) -> Labelling:
    found = replace(found, entries=[e if e and is_wanted(e) else None for e in found.entries])
    return label_sides(found.parts.borders, found.in_front(), found.flat())


def _overruled(labelling: Labelling, found: BorderMatch) -> Labelling:
    """With a person's corrections of it in place of what it said."""
    overrules = [entry is not None and entry.basis == "overruling" for entry in found.entries]
    sides = nearest_sides(found.parts.borders, labelling)
    kept = labelling.select((sides < 0) | ~np.array([*overrules, False])[sides >> 1])
    corrections = _labelling(found, lambda entry: entry.basis == "overruling")
    columns = zip(vars(kept).values(), vars(corrections).values(), strict=True)
    return Labelling(*map(np.concatenate, columns))


def is_truth(path: Path, note: Note) -> bool:
    """A map cannot say which of its owners are predicted, so one with any is left out whole."""
    seal = read_seal(path)
    if seal and seal.holds == "both":
        note(
            f"{path}: is not used, since some of its owners are predicted; "
            "put the ownership file in annotations/, where the labels can be told from those"
        )
    elif seal and seal.holds == "predictions":
        note(f"{path}: is not used, since its owners are predicted")
    return seal is None or seal.holds == "labels"


def _from_rows(rows: Sequence[OwnerRow], image: SegmentedImage, note: Note) -> Labelling:
    borders = cut_borders(image.borders, _ends_of_parts(rows, image)).borders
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
            lack = f"mask has no border between {first} and {second}"
            if not (image.reading and image.reading.kind == EDITED):
                raise InputError(f"{row.place}: the {lack}")
            note(f"{row.place}: is not used, since the edited {lack}")
            continue
        if row.point:
            found = [found[np.linalg.norm(middles[found] - row.point, axis=1).argmin()]]
        if any(said.setdefault(border, row.owner) != row.owner for border in found):
            raise InputError(f"{row.place}: an earlier line gives this border another owner")
    in_front, flat = np.zeros(ids.shape, bool), np.zeros(len(ids), bool)
    for border, owner in said.items():
        in_front[border], flat[border] = ids[border] == owner, owner is None
    return label_sides(borders, in_front.ravel(), flat)


def _ends_of_parts(rows: Sequence[OwnerRow], image: SegmentedImage) -> Array:
    """An exported row gives the middle and the length of its border, which may be a part."""
    borders, rows = image.borders, [row for row in rows if row.point and row.length]
    if not rows or not len(borders):
        return NO_CUTS
    scale = image.mask_scale
    middles = np.array([row.point for row in rows]) * scale
    lengths = np.rint(np.array([row.length for row in rows]) * scale.mean()).astype(int)
    crack = nearest_cracks(borders, middles, np.array([row.regions for row in rows]), 1)
    border = borders.of_crack[crack]
    is_part = (crack >= 0) & (lengths + REACH_PIXELS < borders.lengths[border])
    border, crack, lengths, middles = (a[is_part] for a in (border, crack, lengths, middles))
    past = np.abs(middles - borders.points[crack + border]).sum(axis=1)
    start = np.rint(crack - borders.first_cracks[border] + past - lengths / 2).astype(int)
    return cuts_at(borders, np.tile(border, 2), np.append(start, start + lengths))
