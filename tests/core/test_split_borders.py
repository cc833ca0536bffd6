"""A result may split a border where its owner changes. Every route must keep the parts."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.core.matching import match_borders, match_labels
from bownership.cues.stations import stretch_of_cracks
from bownership.datasets.label_files import list_labelled
from bownership.datasets.truth import read_truth
from bownership.geometry.cuts import cut_borders, cuts_between
from bownership.masks.fitting import read_image
from bownership.models.prediction import Owners
from bownership.pipeline.label import assemble
from tests.annotate.client import Client
from tests.helpers import accepted, layered_scene, noise_mask, pixels, typed


def split_result(image, seed, rate=0.02, by_stretch=False):
    """With owners that change at random places. Also returns if the first side owns each crack."""
    changes = np.random.default_rng(seed).random(image.borders.lengths.sum()) < rate
    first_owns = np.cumsum(changes) % 2
    if by_stretch:
        first_owns = first_owns[stretch_of_cracks(image.borders)]
    parts = cut_borders(image.borders, cuts_between(image.borders, first_owns))
    return assemble(image, None, Owners(parts, parts.means(first_owns), None)), first_owns


def first_owns_cracks(found):
    return found.in_front()[0::2][found.parts.of_crack]


@pytest.fixture
def scene(tmp_path):
    """A data folder with one image and no labels."""
    for part, values in zip(("images", "masks"), layered_scene(3), strict=True):
        (tmp_path / "data" / part).mkdir(parents=True)
        Image.fromarray(values).save(tmp_path / "data" / part / "a.png")
    return tmp_path / "data", read_image(
        tmp_path / "data/images/a.png", tmp_path / "data/masks/a.png"
    )


def truth_of(folder):
    [sample] = list_labelled(folder)
    [labels] = read_truth(sample, sample.read()).labellings
    return set(map(tuple, np.column_stack([labels.points, labels.front, labels.back]).tolist()))


@pytest.mark.parametrize("scale", [1, 2.5])
@pytest.mark.parametrize("seed", range(12))
def test_a_saved_result_matches_crack_for_crack(seed, scale, tmp_path):
    mask = noise_mask(seed).repeat(2, 0).repeat(2, 1) if seed % 2 else layered_scene(seed)[1]
    image = read_image(np.zeros([round(scale * side) for side in mask.shape]), mask)
    result, first_owns = split_result(image, seed, 0.1 if seed % 2 else 0.02)
    bownership.save(result, tmp_path / "a.json")
    found = match_borders(bownership.load(tmp_path / "a.json"), image)
    assert (first_owns_cracks(found) == first_owns).all()
    assert not found.unused


@pytest.mark.parametrize("to", ["map", "orientation"])
def test_a_file_exports_as_its_result_does(scene, to, tmp_path):
    result, ending = split_result(scene[1], 0)[0], {"map": "png", "orientation": "npz"}[to]
    bownership.save(result, tmp_path / "a.json")
    paths = [tmp_path / f"{name}.{ending}" for name in "ab"]
    for source, path in zip((result, tmp_path / "a.json"), paths, strict=True):
        bownership.export(source, to, path)
    first, second = (pixels(p) if to == "map" else np.load(p)["orientation"] for p in paths)
    assert first.any()
    assert np.array_equal(first, second)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("every", [1, 3])
def test_a_table_gives_the_same_truth_as_the_ownership_file(scene, seed, every):
    folder, image = scene
    result = split_result(image, seed, 0.1, by_stretch=True)[0]
    result.borders[::every] = [replace(b, status="accepted") for b in result.borders[::every]]
    bownership.save(result, folder / "annotations/a.json")
    from_file = truth_of(folder)
    (folder / "annotations/a.json").unlink()
    bownership.export(result, "csv", folder / "owners.csv")
    with (folder / "owners.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if "predicted" not in row]
    with (folder / "owners.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    assert truth_of(folder) == from_file


def test_typed_lines_that_meet_split_their_border(tmp_path):
    image = read_image(None, np.repeat([[1], [2]], 50, 0).repeat(100, 1))
    typed(tmp_path / "a.json", (1, 2, [[5, 51], [39, 49]]), (2, 1, [[90, 50], [41, 50]]))
    found = match_labels(bownership.load(tmp_path / "a.json"), image)
    assert sorted(found.parts.borders.lengths.tolist()) == pytest.approx([40, 60], abs=1)
    assert {entry.owner for entry in found.entries} == {1, 2}


def test_annotate_keeps_the_parts_through_a_change(scene):
    folder, image = scene
    result = accepted(split_result(image, 1)[0])
    bownership.save(result, folder / "annotations/a.json")
    for _ in range(2):
        client = Client(folder, "a")
        assert len(client["borders"]) == len(result.borders) > len(image.borders)
        client.do("flip", border=0)
    saved = bownership.load(folder / "annotations/a.json")
    after, before = ([(b.owner, b.points.tolist()) for b in r.borders] for r in (saved, result))
    assert after == before
