import shutil
import subprocess
import sys

import h5py
import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.io import loadmat
from scipy.spatial import KDTree

import bownership
from bownership.exports.orientation import orientation_maps
from bownership.geometry.borders import trace_borders
from tests.helpers import MASK, PHOTO, pixels


@pytest.fixture(params=["fast", pytest.param("deep", marks=pytest.mark.slow)])
def model(request):
    if request.param == "deep":
        request.getfixturevalue("backbone")
    return request.param


def saucer():
    """The pixels of its outline on the table, and their angles."""
    borders = trace_borders(pixels(MASK))
    sides = (borders.side_ids == 3) & (borders.side_ids[:, ::-1] == 2)
    edge, angle = orientation_maps(borders, sides.ravel())
    return edge > 0, angle[edge > 0]


def test_the_saucer_is_found_in_front_of_the_table(model):
    found, (outline, angle) = bownership.edges(PHOTO, model), saucer()
    is_edge = found.edge > 0.25
    distance, nearest = KDTree(np.argwhere(is_edge)).query(np.argwhere(outline))
    assert np.mean(distance < 4) > 0.7
    assert np.mean(np.cos(found.orientation[is_edge][nearest] - angle)[distance < 4] > 0) > 0.8
    assert np.mean(is_edge) < 0.04


@pytest.mark.parametrize("size", [(200, 150), (1600, 400), (2000, 3000)])
def test_a_disc_owns_its_outline_at_any_size(size):
    photo, radius = Image.new("RGB", size, "tan"), min(size) / 4
    ImageDraw.Draw(photo).circle(np.divide(size, 2).tolist(), radius, "navy")
    found = bownership.edges(photo)
    y, x = np.nonzero(found.edge > 0.4)
    outwards = x + 0.5 - size[0] / 2 + 1j * (y + 0.5 - size[1] / 2)
    assert np.median(abs(outwards)) == pytest.approx(radius, rel=0.02)
    assert np.mean(np.cos(found.orientation[y, x] - np.angle(outwards * -1j))) > 0.9


@pytest.mark.parametrize("shape", [(1, 1), (3, 2), (1, 900), (300, 400)])
def test_a_flat_image_has_no_edges(shape):
    found = bownership.edges(np.full(shape, 90, np.uint8))
    assert found.edge.shape == found.orientation.shape == shape
    assert found.edge.max() < 0.2
    assert found.overlay().width > 0


def test_every_format_holds_the_same_maps(cli, tmp_path):
    found = bownership.edges(PHOTO)
    for output in ([], ["-o", "a.mat"], ["-o", "a.h5", "--overlay", "a.png"]):
        cli("edges", PHOTO, *output)
    with np.load("coffee.npz") as archive, h5py.File("a.h5") as store:
        named = [[file["edge"], file["orientation"]] for file in (archive, loadmat("a.mat"))]
        for maps in (*named, store["label"][0]):
            assert np.array_equal(maps, [found.edge, found.orientation])
    assert np.array_equal(pixels(tmp_path / "a.png"), found.overlay())
    assert ".npz" in cli.fails("edges", PHOTO, "-o", "a.json")


def test_a_folder_resumes_and_redoes_only_what_changed(cli, folder):
    run = ("edges", folder, "-o", "maps", "--overlay", "seen", "--jobs", 1)
    cli(*run)
    assert bownership.edges_folder(folder, "maps", overlays="seen", jobs=1).current == 3
    shutil.copy(PHOTO, folder / "images/camera.jpg")
    (folder.parent / "seen/astronaut.edges.jpg").unlink()
    (folder / "images/bad.jpg").write_text("no photo")
    done = cli(*run, code=1)
    assert "2 images" in done.out
    assert "bad.jpg" in done.err
    with np.load("maps/camera.npz") as camera, np.load("maps/coffee.npz") as coffee:
        assert np.array_equal(camera["edge"], coffee["edge"])


def test_fast_needs_no_pytorch():
    code = f"import bownership as b, sys; b.edges({str(PHOTO)!r}); b.label({str(PHOTO)!r});"
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)
