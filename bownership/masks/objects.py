"""Turns shapes that may overlap into a partition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from bownership.arrays import Array
from bownership.core.reading import MaskOptions, Notes
from bownership.errors import InputError
from bownership.geometry.cover import Cover
from bownership.geometry.overlaps import visible_shapes
from bownership.limits import check_limit
from bownership.masks.format import Objects, Shape
from bownership.masks.region_map import RegionMap, named_map

_LARGEST_ID = 2**63 - 2
# The IoU of two shapes of one object. A detector's own guesses differ more than two drawings.
_SAME_DRAWN, _SAME_SCORED = 0.9, 0.7
_PART = 0.85  # of its area, within the whole
_BACKDROP = 0.8  # of the image. What lies in such a mask is no part of it
_FAR_SURER = 2  # times the score


def confident(objects: Objects, options: MaskOptions, notes: Notes) -> list[Shape]:
    """The shapes that reach the lowest score."""
    least = 0 if options.first_rules else options.min_score
    kept = [shape for shape in objects.shapes if shape.score is None or shape.score >= least]
    notes.left_out.update(objects.left_out)
    notes.left_out[f"scores under {least:g}"] += len(objects.shapes) - len(kept)
    notes.repaired.update(objects.repaired)
    return kept


def flatten(
    objects: Objects,
    shapes: Sequence[Shape],
    cover: Cover,
    photo: Image.Image | None,
    options: MaskOptions,
    notes: Notes,
) -> RegionMap:
    """`cover` is of `shapes`, and lies as the photo does."""
    notes.left_out["shapes that are empty or outside the image"] += int(np.sum(cover.areas == 0))
    ids = _ids(shapes)
    # Masks that never overlap are a partition, which only came in SAM's form.
    is_speckled = objects.has_parts and bool(len(cover.overlaps[0]))
    z = np.array([shape.z for shape in shapes])
    scores = np.array([shape.score for shape in shapes], float)
    if options.repair and not options.first_rules:
        is_copy = _duplicates(cover, ids, z, scores)
        notes.left_out["duplicates"] += int(is_copy.sum())
        cover = cover.without(is_copy)
        if objects.has_parts and not options.parts:
            is_part = _parts(cover)
            notes.left_out["parts of objects"] += int(is_part.sum())
            cover = cover.without(is_part)
    first, second, _ = cover.overlaps
    leads = np.sign(first - second) if objects.is_painted else _surer(scores, first, second)
    known = (None, None) if options.first_rules else (leads, photo)
    shown = ids[visible_shapes(cover, z, *known)]
    unlabelled = int(ids[-1])
    apart = (ids[first] != ids[second]) & (ids[first] != unlabelled) & (ids[second] != unlabelled)
    notes.repaired["overlaps" if photo or objects.is_painted else "overlaps, without a photo"] += (
        int(apart.sum())
    )
    drawn = set(ids[:-1][cover.areas > 0].tolist()) - {unlabelled}
    notes.left_out["hidden objects"] += len(drawn - set(shown.tolist()))
    if not drawn and +notes.left_out:
        raise InputError(_nothing_drawn(notes))
    names = {shape.id: shape.name for shape in reversed(shapes) if shape.id is not None}
    regions = named_map(objects.kind, shown[cover.cells], names, unlabelled)
    stuff = frozenset(shape.id for shape in shapes if shape.is_stuff and shape.id is not None)
    return replace(regions, is_speckled=is_speckled, stuff=stuff)


def _ids(shapes: Sequence[Shape]) -> Array:
    """Each shape's id, and then the unlabelled one, which holes have too."""
    given = [shape.id for shape in shapes if shape.id is not None]
    check_limit(max(map(abs, given), default=0), _LARGEST_ID, "as an id")
    unlabelled = min(given) - 1 if 0 in given else 0
    ids = [unlabelled if shape.id is None else shape.id for shape in shapes] + [unlabelled]
    kind = np.result_type(np.min_scalar_type(min(ids)), np.min_scalar_type(max(ids)))
    return np.array(ids, kind if kind.kind in "iu" else np.int64)


def _surer(scores: Array, first: Array, second: Array) -> Array:
    """A score says nothing of depth, but a doubtful mask must not cut into a sure one."""
    one, other = scores[first], scores[second]
    return np.asarray(1.0 * (one > _FAR_SURER * other) - (other > _FAR_SURER * one))


def _duplicates(cover: Cover, ids: Array, z: Array, scores: Array) -> Array:
    """Of two near copies, the one with the lower score goes, or else the later."""
    first, second, shared = cover.overlaps
    iou = shared / (cover.areas[first] + cover.areas[second] - shared)
    least = np.where(np.isnan(scores[first] + scores[second]), _SAME_DRAWN, _SAME_SCORED)
    alike = (iou >= least) & (z[first] == z[second]) & (ids[first] != ids[second])
    alike &= (ids[first] != ids[-1]) & (ids[second] != ids[-1])
    rank = np.argsort(np.argsort(-np.nan_to_num(scores), kind="stable"))
    pairs = np.where(rank[first] < rank[second], [first, second], [second, first])[:, alike]
    dropped = np.zeros(len(z), bool)
    for better, worse in pairs.T[np.argsort(rank[pairs[0]], kind="stable")].tolist():
        dropped[worse] |= not dropped[better]
    return dropped


def _parts(cover: Cover) -> Array:
    first, second, shared = cover.overlaps
    areas = cover.areas
    part, whole = np.where(areas[first] < areas[second], [first, second], [second, first])
    is_in = (shared >= _PART * areas[part]) & (areas[whole] < _BACKDROP * cover.cells.size)
    return np.isin(np.arange(len(areas)), part[is_in])


def _nothing_drawn(notes: Notes) -> str:
    found = list(+notes.left_out)
    advice = "lower `min_score=`" if "scores" in " ".join(found) else "borders need outlines"
    return f"has only {' and '.join(found)} for this image; {advice}"
