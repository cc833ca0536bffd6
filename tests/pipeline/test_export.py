import csv
import json
import shutil
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from PIL import Image

import bownership
from tests.helpers import MASK, PHOTO, claims, owners, pixels


@pytest.fixture
def saved(cli, folder):
    """The samples without labels, and an ownership file for one of them."""
    shutil.rmtree(folder / "annotations")
    cli(
        "label",
        folder / "images/coffee.jpg",
        "--mask",
        folder / "masks/coffee.png",
        "-o",
        folder / "out/a.json",
    )
    return folder / "out/a.json"


@pytest.mark.parametrize(("to", "place"), [("csv", "owners.csv"), ("map", "truth/coffee-1.png")])
def test_labels_survive_the_round_trip(cli, saved, folder, to, place):
    cli("export", saved, "--to", to, "-o", folder / place)
    summary = bownership.evaluate(folder)
    assert summary["pixel_accuracy"] > 0.999  # a pixel at a junction can touch two borders
    assert summary["pixels"] > 1800


def test_orders_survive_the_round_trip(cli, saved, folder, tmp_path):
    cli("export", saved, "--to", "order", "-o", "order.json")
    [record] = json.loads((tmp_path / "order.json").read_text())["annotations"]
    orders = [claim for row in record["occlusion"] for claim in row["order"].split(" & ")]
    found = {tuple(record["instance_ids"][int(n)] for n in claim.split("<")) for claim in orders}
    assert found == claims(bownership.load(saved))
    cli("import", "instaorder", "order.json", folder, "-o", "again")
    assert (
        bownership.evaluate(tmp_path / "again")["pixel_accuracy"] > 0.999
    )  # a pixel at a junction can touch two borders


def test_cvat_survives_the_round_trip(tmp_path):
    result = bownership.label(PHOTO, pixels(MASK) * np.int32(1000))
    result.names = {5000: 'cup <&"'}
    bownership.export(result, "cvat", tmp_path / "a.xml")
    again = bownership.label(PHOTO, tmp_path / "a.xml")
    assert (owners(again), again.names[5000]) == (owners(result), 'cup <&"')
    shapes = sorted(
        ElementTree.parse(tmp_path / "a.xml").iter("mask"), key=lambda m: -int(m.get("z_order"))
    )
    assert [int(shape[0].text) for shape in shapes] == result.layers().order


def test_orientation_has_the_owner_on_the_left(tmp_path):
    mask = np.ones((60, 60), int)
    mask[20:40, 20:40] = 2
    bownership.export(bownership.label(None, mask), "orientation", tmp_path / "a.h5")
    with h5py.File(tmp_path / "a.h5") as file:
        [(edge, angle)] = file["label"][:]
    assert edge.sum() == 76
    assert (mask[edge == 1] == 2).all()
    assert angle[[39, 30, 20, 30], [30, 39, 30, 20]] == pytest.approx(
        [0, -np.pi / 2, np.pi, np.pi / 2]
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
@pytest.mark.parametrize("step", [1, 2])
def test_openraster_flattens_to_the_photo_in_another_reader(tmp_path, step):
    import pyora

    result = bownership.label(PHOTO, pixels(MASK)[::step, ::step])
    bownership.export(result, "ora", tmp_path / "a.ora")
    layers = list(pyora.Project.load(str(tmp_path / "a.ora")).iter_layers)
    assert [layer.name for layer in layers] == [
        result.name(region) for region in result.layers().order[::-1]
    ]
    flat = Image.new("RGBA", result.size)
    for layer in layers:
        flat.alpha_composite(layer.get_image_data(raw=True), layer.offsets)
    assert np.array_equal(flat, Image.fromarray(pixels(PHOTO)).convert("RGBA"))


def test_depth_counts_layers_from_the_front(cli, saved, tmp_path):
    cli("export", saved, "--to", "depth", "-o", "d.png")
    depth, order = pixels(tmp_path / "d.png"), bownership.load(saved).layers().order
    assert depth.dtype == np.uint16
    assert (np.array(order)[depth - 1] == pixels(MASK)).all()


def test_names_stay_text(tmp_path):
    result = bownership.label(PHOTO, MASK)
    result.names = {2: "=cmd|<script>\x01"}
    bownership.export(result, "svg", tmp_path / "a.svg")
    titles = [
        e.text for e in ElementTree.parse(tmp_path / "a.svg").iter() if e.tag.endswith("title")
    ]
    assert len(titles) == len(result.borders)
    assert any("<script>" in title for title in titles)
    bownership.export(result, "csv", tmp_path / "a.csv")
    cells = [
        cell for row in csv.reader((tmp_path / "a.csv").read_text().splitlines()) for cell in row
    ]
    assert any(cell.startswith("'=cmd") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_export_follows_a_moved_folder_and_asks_for_what_is_missing(cli, saved, folder, tmp_path):
    moved = folder.rename(tmp_path / "moved")
    cli("export", moved / "out/a.json", "--to", "ora", "-o", "a.ora")
    assert "is an input" in cli.fails(
        "export", moved / "out/a.json", "--to", "map", "-o", moved / "masks/coffee.png"
    )
    bownership.save(bownership.label(pixels(PHOTO), pixels(MASK)), tmp_path / "b.json")
    assert "--mask" in cli.fails("export", "b.json", "--to", "map", "-o", "m.png")
    assert "--photo" in cli.fails("export", "b.json", "--to", "ora", "-o", "b.ora", "--mask", MASK)
    assert "another mask" in cli.fails(
        "export", "b.json", "--to", "map", "-o", "m.png", "--mask", MASK.with_stem("camera")
    )
