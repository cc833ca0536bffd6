import shutil

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.io import savemat

import bownership
from bownership.core.truth_map import labelling_from_map
from bownership.exports.orientation import encode_maps, orientation_maps
from bownership.geometry.borders import trace_borders
from bownership.geometry.closing import close_contours
from bownership.geometry.edge_pixels import edge_sides
from tests.helpers import boxes, layered_scene, pixels


def maps_of(mask):
    """A higher id is in front."""
    ids = trace_borders(mask).side_ids
    return orientation_maps(trace_borders(mask), (ids > ids[:, ::-1]).ravel())


def cells(*arrays):
    found = np.empty((1, len(arrays)), object)
    for place, values in enumerate(arrays):
        found[0, place] = values
    return found


def bsds(folder, maps, labellings=2):
    savemat(folder / "a.mat", {"gtStruct": {"gt_theta": cells(*[np.dstack(maps)] * labellings)}})


def piod(folder, maps, fragments=3):
    places = np.flatnonzero(maps[0].T).astype(np.uint32)[:, None] + 1
    edges = {"indices": cells(*np.split(places, [1, 40][: fragments - 1])).T}
    found = {"imsize": maps[0].shape, "ne": fragments, "edges": edges, "OrientMap": maps[1]}
    savemat(folder / "a.mat", {"bndinfo_pascal": found})


WRITERS = {
    "BSDS": bsds,
    "BSDS, one labelling": lambda folder, maps: bsds(folder, maps, 1),
    "PIOD": piod,
    "PIOD, one fragment": lambda folder, maps: piod(folder, maps, 1),
    "converted": lambda folder, maps: (folder / "a.h5").write_bytes(encode_maps(maps, ".h5")),
}


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in").mkdir()
    Image.fromarray(layered_scene(0)[0]).save(tmp_path / "in/a.jpg")
    return tmp_path / "in"


@pytest.mark.parametrize("kind", WRITERS)
def test_each_kind_of_file_gives_its_edges_and_their_owners(cli, source, kind):
    mask = layered_scene(0)[1]
    WRITERS[kind](source, maps_of(mask))
    assert "Imported 1 image" in cli("import", "doc", "in", "-o", "out").out
    truth = pixels("out/truth/a-1.png")
    assert np.array_equal(truth == 255, maps_of(mask)[0])
    found = labelling_from_map(truth, mask)
    assert np.mean(found.front > found.back) > 0.99
    assert bownership.evaluate("out", "paper")["pixels"] > 0.95 * len(found.front)


@pytest.mark.parametrize("kind", ["BSDS", "converted"])
def test_endings_may_be_in_capitals(cli, source, kind):
    WRITERS[kind](source, maps_of(layered_scene(0)[1]))
    for path in list(source.iterdir()):
        path.rename(path.with_suffix(path.suffix.upper()))
    assert "Imported 1 image" in cli("import", "doc", "in", "-o", "out").out
    assert bownership.evaluate("out", "paper")["pixels"]


@pytest.mark.parametrize("seed", range(10))
def test_closed_contours_give_their_regions_back(seed):
    mask = layered_scene(seed)[1]
    edge, angle = maps_of(mask)
    regions = close_contours(edge_sides(edge > 0, angle)[None])
    usual = ndimage.median(mask, regions, np.arange(regions.max() + 1))
    assert np.mean(np.take(usual, regions) == mask) > 0.998
    assert np.sum(np.bincount(regions.ravel()) > 30) <= len(trace_borders(mask).regions.areas) + 4


def test_a_gap_is_closed_where_it_is_narrowest():
    mask = boxes((2, 20, 20, 80, 80), ground=1)
    edge, angle = maps_of(mask)
    edge[40:55, :50] = 0
    regions = close_contours(edge_sides(edge > 0, angle)[None])
    assert regions.max() == 2
    assert np.sum(regions != mask) <= 20


def test_an_image_without_edges_counts_against_false_ones(cli, source):
    savemat(source / "a.mat", {"bndinfo_pascal": {"imsize": (180, 240), "ne": 0}})
    cli("import", "doc", "in", "-o", "out")
    assert not pixels("out/truth/a-1.png").any()
    maps = maps_of(layered_scene(0)[1])
    shutil.copy(source / "a.jpg", source / "b.jpg")
    (source / "a.mat").rename(source / "b.mat")
    piod(source, maps)
    cli("import", "doc", "in", "-o", "both")
    scores = bownership.evaluate("both", predictions=lambda photo: maps, photo_alone=True)
    assert scores["edge"]["ods"] == pytest.approx(2 / 3, abs=0.02)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "cut off"),
        (lambda path: savemat(path, {"groundTruth": 1}), "has neither"),
        (lambda path: bsds(path.parent, np.zeros((2, 9, 8))), "is 8 x 9, but its photo is 240"),
        (lambda path: shutil.copytree(path.parent, path.parent / "more"), "has the same name"),
    ],
)
def test_a_bad_file_is_named(cli, source, spoil, cause):
    bsds(source, maps_of(layered_scene(0)[1]))
    spoil(source / "a.mat")
    line = cli.fails("import", "doc", "in", "-o", "out")
    assert "a.mat" in line
    assert cause in line


def test_docs_own_files_give_berkeleys_labels(cli, data, tmp_path):
    theirs = data / "berkeley/test"
    done = cli("import", "doc", data / "doc", theirs / "images", "-o", "out")
    assert "Imported 12 images" in done.out
    same = opposite = labelled = 0
    for path in (tmp_path / "out/truth").iterdir():
        name, ours = path.stem.rpartition("-")[0], pixels(path)
        each = map(pixels, (theirs / "truth").glob(f"{name}-*.png"))
        truth = max(each, key=lambda truth, ours=ours: np.sum(truth == ours))
        same += np.sum((truth == 255) & (ours == 255))
        opposite += np.sum((truth == 255) & (ours == 128))
        labelled += np.sum(truth == 255)
    assert same > 0.98 * labelled
    assert opposite < 0.005 * labelled
