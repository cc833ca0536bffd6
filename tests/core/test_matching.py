"""Saved labels stay with their borders when the mask is edited, or repaired in another way."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

import bownership
from bownership.core.matching import NO_BORDER, mask_has_changed, match_labels
from bownership.exports.format import FolderExport
from bownership.exports.table import EXPORTS
from bownership.geometry.gaps import close_gaps
from bownership.masks.fitting import read_image
from tests.helpers import MASK, PHOTO, ROOT, accepted, claims, layered_scene, pixels, with_band

RELEASED = ROOT / "tests/released/0.1.0"


def carried(saved, mask):
    """The owner and the region behind for each border that gets a label, and what is left over."""
    image = read_image(None, mask)
    found = match_labels(saved, image)
    ids = image.borders.side_ids.ravel()
    sides = np.flatnonzero(found.in_front())
    return set(zip(ids[sides].tolist(), ids[sides ^ 1].tolist(), strict=True)), found.unused


def labelled(mask, seed=0):
    """Random owners, so that only the labels can explain them. A pair has one owner."""
    result, rank = bownership.label(None, mask), np.random.default_rng(seed).random(256)
    borders = [replace(b, owner=max(b.regions, key=rank.__getitem__)) for b in result.borders]
    return accepted(replace(result, borders=borders, traced=None))


@pytest.mark.parametrize("seed", range(10))
def test_labels_follow_their_borders_when_ids_are_shuffled(seed):
    mask = layered_scene(seed)[1]
    saved, new_id = labelled(mask, seed), np.random.default_rng(seed).permutation(7) + 1
    expected = {(new_id[front], new_id[back]) for front, back in claims(saved)}
    assert carried(saved, new_id[mask]) == (expected, [])


@pytest.mark.parametrize("seed", range(10))
def test_merging_two_regions_loses_only_the_labels_between_them(seed):
    mask = layered_scene(seed)[1]
    saved = labelled(mask, seed)
    kept, gone = max(saved.borders, key=lambda border: border.length).regions
    found, unused = carried(saved, np.where(mask == gone, kept, mask))
    merged = {tuple(kept if n == gone else n for n in claim) for claim in claims(saved)}
    assert found <= merged
    assert {claim for claim in merged if claim[::-1] not in merged} <= found
    for entry, why in unused:
        assert (why == NO_BORDER) == (set(entry.regions) == {kept, gone})


def test_a_new_region_takes_no_label_and_the_rest_keep_theirs():
    mask = pixels(MASK)
    saved = labelled(mask)
    mask[330:390, 20:70] = 9
    assert carried(saved, mask) == (claims(saved), [])


def test_a_small_part_that_is_left_exactly_as_it_was_keeps_its_labels():
    saved = labelled(pixels(MASK))
    found, unused = carried(saved, np.where(pixels(MASK) == 1, 7, 8))
    assert found == {(7, 8) if (1, 2) in claims(saved) else (8, 7)}
    assert {entry.regions for entry, _ in unused} == {
        b.regions for b in saved.borders if 1 not in b.regions
    }


def lopsided(regions, *_):
    mask = regions.ids
    return np.where(mask == 0, np.roll(close_gaps(mask, 0)[0], (2, 2), (0, 1)), mask)


def by_distance(regions, *_):
    mask = regions.ids
    return mask[tuple(ndimage.distance_transform_edt(mask == 0, return_indices=True)[1])]


@pytest.mark.filterwarnings("ignore::bownership.UnusedLabelWarning")
@pytest.mark.parametrize("other", [lopsided, by_distance])
def test_a_released_annotation_keeps_its_labels_under_another_repair(other, monkeypatch, tmp_path):
    saved, mask = (
        bownership.load(RELEASED / "annotations/coffee.json"),
        RELEASED / "masks/coffee.png",
    )
    before = carried(saved, mask)
    monkeypatch.setattr("bownership.masks.fitting.repair", other)
    assert mask_has_changed(saved, read_image(None, mask))
    found, unused = carried(saved, mask)
    assert found | {(entry.owner, entry.behind) for entry, _ in unused} == before[0]
    assert all(entry.length < 7 for entry, _ in unused)  # a repair can close up so short a border
    bownership.export(RELEASED / "annotations/coffee.json", "map", tmp_path / "map.png")


def test_new_labels_are_tied_to_the_mask_as_it_was_read(monkeypatch):
    mask = with_band(pixels(MASK), 0)
    saved = labelled(mask)
    monkeypatch.setattr("bownership.masks.fitting.repair", lambda regions, *_: regions.ids)
    assert not mask_has_changed(saved, read_image(None, mask))
    # With the gaps left open, the region in front of all others still owns its outline.
    assert (saved.layers().order[0], 0) in carried(saved, mask)[0]


def test_a_result_just_computed_is_exported_without_a_search(monkeypatch, tmp_path):
    result = bownership.label(PHOTO, with_band(pixels(MASK), 0))
    for name in (
        "core.matching._by_position",
        "masks.fitting.trace_borders",
        "exports.orientation.trace_borders",
    ):
        monkeypatch.setattr(f"bownership.{name}", None)
    for to, export in EXPORTS.items():
        ending = "" if isinstance(export, FolderExport) else export.kind.endings[0]
        bownership.export(result, to, tmp_path / f"{to}{ending}")
    assert len(list(tmp_path.iterdir())) == len(EXPORTS)
