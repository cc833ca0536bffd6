"""What users stored with a release must keep giving the same results. See README.md."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import bownership
from bownership.core.features import Features
from bownership.cues.groups import CUE_GROUPS
from bownership.cues.paper import measure_pairs
from bownership.cues.tables import measure_cues
from bownership.datasets.label_files import list_labelled
from bownership.datasets.truth import read_truth
from bownership.masks.fitting import read_image
from bownership.models.paper import ALL_CHOICES
from bownership.search import Index, build_index

FILES = Path(__file__).with_name("0.1.0")
EXPECTED = json.loads((FILES / "expected.json").read_text())
PHOTO, MASK = FILES / "images/astronaut.png", FILES / "masks/astronaut.png"


@pytest.fixture
def stored(tmp_path):
    folder = shutil.copytree(FILES, tmp_path / "stored")
    shutil.unpack_archive(folder / "indexes.zip", folder)
    return folder


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", EXPECTED["models"])
def test_models_give_the_same_probabilities(name, saved_again, request, tmp_path):
    if "deep" in name:
        request.getfixturevalue("backbone")
    model, expected = bownership.load_model(FILES / f"models/{name}.npz"), EXPECTED["models"][name]
    if saved_again:
        bownership.save_model(model, tmp_path / "again.npz")
        model = bownership.load_model(tmp_path / "again.npz")
    assert model.digest == expected["digest"]
    for view, photo in (("with photo", PHOTO), ("mask alone", None)):
        if view in expected:
            borders = bownership.label(photo, MASK, model).borders
            found = [[b.owner, b.behind, b.probability, b.occlusion] for b in borders]
            assert found == [pytest.approx(row, abs=3e-4) for row in expected[view]]


def test_annotations_give_the_same_truth():
    for sample in list_labelled(FILES):
        truth = read_truth(sample, sample.read())
        [labels] = truth.labellings
        rows = np.column_stack([labels.front, labels.back, labels.occludes])
        pixels = np.column_stack(np.unique(rows, axis=0, return_counts=True)).tolist()
        found = {"scene": truth.scene, "accepted_from": truth.accepted_from, "pixels": pixels}
        assert found == EXPECTED["annotations"][sample.name]


@pytest.mark.parametrize("name", ["annotations/camera.json", "results/coffee.json"])
def test_ownership_files_open_whole(stored, name):
    again = (stored / name).with_stem("again")
    bownership.save(bownership.load(stored / name), again)
    before, after = (json.loads(path.read_text()) for path in (stored / name, again))
    assert {field: after[field] for field in before} == before
    bownership.export(stored / name, "map", stored / "map.png")


@pytest.mark.parametrize("method", EXPECTED["searches"])
def test_indexes_give_the_same_matches_and_can_be_updated(stored, method, request):
    if method == "deep":
        request.getfixturevalue("backbone")
    assert_matches(stored / f"{method}.index", method)
    shutil.copy(PHOTO, stored / "photos")
    build_index(stored / "photos", stored / f"{method}.index", jobs=1)
    assert len(Index(stored / f"{method}.index")) == 7


def test_a_similarity_file_gives_the_same_matches(stored):
    build_index(stored / "photos", stored / "new", similarity=FILES / "similarity.npz", jobs=1)
    assert_matches(stored / "new", "learned")


def assert_matches(index, method):
    found = {m.path.name: m.score for m in Index(index).search(FILES / "images/coffee.png", 6)}
    assert found == pytest.approx(dict(EXPECTED["searches"][method]), abs=1e-3)


def moments(table):
    table = np.asarray(table, float)
    return np.array([table.mean(1), table.std(1), (table * np.cos(range(table.shape[1]))).mean(1)])


def test_a_released_group_of_cues_never_changes():
    image = read_image(PHOTO, MASK)
    grid = (np.arange(6 * 6 * 1152) ** 2 % 101 / 50 - 1).astype(np.float32).reshape(6, 6, -1)
    tables = measure_cues(
        CUE_GROUPS, image.borders, image.photo, {"dinov2-small": Features(grid, 3)}
    ).tables
    for key, expected in EXPECTED["cues"].items():
        group, level = key.split("/")
        assert moments(tables[level, group]) == pytest.approx(np.array(expected), abs=2e-4), key


def test_the_papers_cues_never_change():
    image = read_image(PHOTO, MASK)
    cues = measure_pairs(image.borders, image.photo)
    columns = [cues.prior.reshape(-1, 1), *(cues.table(c).reshape(-1, 5) for c in ALL_CHOICES)]
    assert moments(np.hstack(columns).T) == pytest.approx(
        np.array(EXPECTED["paper cues"]), abs=2e-4
    )


def test_a_result_keeps_the_regions_that_the_release_made_of_overlaps(stored):
    saved = bownership.load(stored / "overlaps/result.json")
    bownership.export(stored / "overlaps/result.json", "map", stored / "map.png")
    files = saved.source.photo, saved.source.mask
    assert read_image(*files, saved.source.options).borders.regions.digest() == saved.mask_digest
    assert bownership.label(*files).reading.objects == 4  # of its 6
