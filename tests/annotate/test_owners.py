"""What each action does to the saved labels."""

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.datasets.label_files import list_labelled
from bownership.datasets.truth import read_truth
from tests.annotate.client import Client, desk_folder, plain_folder
from tests.helpers import boxes
from tests.masks.desk import APPLE, BOOK, COIN, PLATE

HEAD = "image,region_a,region_b,owner\n"


@pytest.fixture
def desk(tmp_path):
    return Client(desk_folder(tmp_path), "desk")


def truth_of(folder, *pair):
    """The owners that each labelling gives the pair."""
    [sample] = list_labelled(folder)
    labellings = read_truth(sample, sample.read()).labellings
    rows = (
        each.select(np.isin(each.front, pair) & np.isin(each.back, pair)) for each in labellings
    )
    return [set(each.front.tolist()) for each in rows if len(each.front)]


@pytest.mark.parametrize("first", ["flip", "confirm", None])
def test_no_occlusion_taken_back_leaves_the_border_as_it_was_even_after_a_restart(desk, first):
    [border] = desk.between(PLATE, APPLE)
    before = (desk.do(first, border=border) if first else desk).image.copy()
    again = Client(desk.do("flatten", border=border).folder, "desk")
    assert again["status"][border] == "no-occlusion"
    again.do("flatten", border=border)
    assert (again["status"], again["side"]) == (before["status"], before["side"])


def test_a_pair_flips_at_once_and_a_region_goes_to_the_front_or_the_back(desk):
    borders = desk.between(0, PLATE)
    desk.do("flip", border=borders[0], pair=True)
    assert (len(borders) > 1, {desk.front(n) for n in borders}) == (True, {0})
    desk.do("order", region=desk.region(PLATE), front=True)
    assert {label[1:] for label in desk.labels()} == {(PLATE, n) for n in (0, COIN, BOOK, APPLE)}
    assert desk.workspace.layers("desk")["order"][0] == desk.region(PLATE)
    desk.do("order", region=desk.region(PLATE), front=False)
    assert {label[2] for label in desk.labels()} == {PLATE}


def test_to_the_front_overrules_no_occlusion_only_the_second_time(desk):
    [border] = desk.between(PLATE, APPLE)
    desk.do("flatten", border=border)
    for status in ("no-occlusion", "corrected"):
        assert desk.do("order", region=desk.region(APPLE), front=True)["status"][border] == status


def test_borders_accepted_unseen_keep_the_models_probability(desk):
    desk.do("confirm", border=0)
    shown = desk["probability"]
    again = Client(desk.do("accept").do("tag", scene="indoor").folder, "desk")
    first, *rest = again.do("tag", scene=None).saved().borders
    assert (first.status, first.basis, first.probability) == ("accepted", None, 1)
    assert [(b.status, b.basis) for b in rest] == [("accepted", "unseen")] * len(rest)
    assert ([b.probability for b in rest], min(shown[1:]) < 1) == (shown[1:], True)
    assert again.do("reopen")["status"] == ["accepted"] + ["predicted"] * len(rest)


def test_a_split_border_stays_split_and_each_part_has_its_owner(tmp_path):
    client = Client(plain_folder(tmp_path, boxes((1, 20, 20, 80, 80))), "a")
    with pytest.raises(bownership.InputError, match="two points"):
        client.do("split", border=0, points=[(20, 50)])
    client.do("split", border=0, points=[(20, 70), (80, 70)])
    with pytest.raises(bownership.InputError, match="too near the end"):
        client.do("split", border=0, points=[client.along(0, 0)])
    short = client.between(0, 1)[1]
    Client(tmp_path, "a").do("flip", border=short).do("accept")
    assert {(b.owner, b.length) for b in client.saved().borders} == {(0, 80), (1, 160)}
    assert truth_of(tmp_path, 0, 1) == [{0, 1}]


def test_labels_in_owners_csv_show_as_labels_and_count_once(desk):
    table = desk.folder / "owners.csv"
    table.write_text(f"{HEAD}desk,{PLATE},{APPLE},{PLATE}\ndesk,0,{COIN},none\n")
    [border] = desk.open().between(PLATE, APPLE)
    assert (desk.front(border), desk["basis"][border], desk["stage"]) == (
        PLATE,
        "copied",
        "started",
    )
    assert desk["status"][desk.between(0, COIN)[0]] == "no-occlusion"
    assert ("corrected", PLATE, APPLE) in desk.do("accept").labels()
    assert truth_of(desk.folder, PLATE, APPLE) == [{PLATE}]
    table.write_text(f"{HEAD}desk,{PLATE},{APPLE},{APPLE}\n")
    assert (desk.open().front(border), truth_of(desk.folder, PLATE, APPLE)) == (APPLE, [{APPLE}])


def test_a_correction_overrules_the_table_which_stays_as_it_is(desk):
    text = f"{HEAD}desk,{PLATE},{APPLE},{PLATE}\n"
    (desk.folder / "owners.csv").write_text(text)
    [border] = desk.open().between(PLATE, APPLE)
    assert desk.do("flip", border=border)["disputed"] == [border]
    assert set.union(*truth_of(desk.folder, PLATE, APPLE)) == {APPLE}
    assert (desk.folder / "owners.csv").read_text() == text
    assert desk.do("flip", border=border)["basis"][border] == "copied"


def test_truth_maps_split_a_border_and_show_where_labellers_differ(tmp_path):
    folder = plain_folder(tmp_path, boxes((1, 50, 0, 100, 100)))
    (folder / "truth").mkdir()
    for number, change in ((1, 60), (2, 100)):
        truth = np.zeros((100, 100), np.uint8)
        truth[:change, 49:51], truth[change:, 49:51] = (255, 128), (128, 255)
        Image.fromarray(truth).save(folder / f"truth/a-{number}.png")
    client = Client(folder, "a")
    agreed, disputed = client.between(0, 1)
    assert (client.front(agreed), client["basis"][agreed]) == (0, "copied")
    assert (client["status"][disputed], client["disputed"]) == ("predicted", [disputed])


def test_a_bad_row_is_named_and_does_not_stop_the_work(desk):
    (desk.folder / "owners.csv").write_text(f"{HEAD}desk,{COIN},{APPLE},{COIN}\n")
    assert "line 2: the mask has no border" in desk.open()["notes"][0]
    assert desk.do("accept")["stage"] == "done"


def test_a_flip_holds_only_the_parts_beside_it(tmp_path):
    client = Client(plain_folder(tmp_path, boxes((1, 50, 0, 100, 100))), "a")
    client.do("split", border=0, points=[(50, 30), (50, 60)]).do("flip", border=0)
    assert client["status"] == ["corrected", "accepted", "predicted"]
