"""Edits to the regions: what happens to the labels, and who finds the edited mask."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.annotate.workspace import Workspace
from bownership.masks.shapes import run_length_mask
from tests.annotate.client import Client, desk_folder, plain_folder
from tests.annotate.test_owners import HEAD, truth_of
from tests.exports.test_cvat import drawn_desk
from tests.helpers import MASK, layered_scene, pixels
from tests.masks import desk as the_desk
from tests.masks.desk import APPLE, BOOK, COIN, PLATE

PEN, NEW = [(20, 200), (120, 200), (120, 220), (20, 220)], 5


@pytest.fixture
def desk(tmp_path):
    return Client(desk_folder(tmp_path), "desk")


def files(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def wrong_way_round(desk):
    """So that no proposal could pass for a label."""
    for pair in ((PLATE, APPLE), (BOOK, PLATE), (COIN, PLATE)):
        border = desk.between(*pair)[0]
        for _ in range(1 + (desk.front(border) == pair[0])):
            desk.do("flip", border=border, pair=True)
    return desk


def test_a_merge_keeps_the_labels_of_the_borders_that_remain(desk):
    wrong_way_round(desk).do("merge", regions=[desk.region(COIN), desk.region(BOOK)])
    assert desk.labels() == {("corrected", PLATE, APPLE), ("corrected", BOOK, PLATE)}
    assert COIN not in desk.saved().regions


def test_a_cut_gives_both_pieces_the_label_and_the_new_border_a_proposal(desk):
    wrong_way_round(desk).do("cut", points=[(20, 140), (185, 140)], reach=5)
    assert {("corrected", BOOK, PLATE), ("corrected", NEW, PLATE)} <= desk.labels()
    assert [desk["status"][n] for n in desk.between(BOOK, NEW)] == ["predicted"]


def test_a_label_stays_on_a_border_that_is_brushed_or_drawn_again(desk):
    [border] = wrong_way_round(desk).between(PLATE, APPLE)
    desk.do("brush", points=[desk.along(border)], radius=14, region=desk.region(PLATE))
    [border] = desk.between(PLATE, APPLE)
    assert (desk.front(border), desk["status"][border]) == (PLATE, "corrected")
    desk.do("draw", points=the_desk.ellipse(245, 170, 41, 41))
    assert (("corrected", PLATE, NEW) in desk.labels(), APPLE in desk.saved().regions) == (
        True,
        False,
    )


def test_two_borders_that_become_one_keep_their_own_owners(tmp_path):
    client = Client(
        plain_folder(tmp_path, np.array([[1, 2], [1, 3]]).repeat(50, 0).repeat(50, 1)), "a"
    )
    client.do("order", region=client.region(2), front=True)
    client.do("order", region=client.region(3), front=False)
    client.do("merge", regions=[client.region(2), client.region(3)])
    found = {(b.owner == 1, b.middle) for b in Client(tmp_path, "a").do("accept").saved().borders}
    assert found == {(False, (50, 25)), (True, (50, 75))}


def test_an_edit_reopens_an_image_and_every_step_can_be_undone(desk):
    states, before = [], files(desk.folder)
    for kind, fields in [
        ("accept", {}),
        ("draw", {"points": PEN}),
        ("rename", {"region": 0, "name": "table"}),
        ("merge", {"regions": [1, 2]}),
    ]:
        states.append((desk["revision"], files(desk.folder)))
        desk.do(kind, **fields)
    assert (desk["stage"], before.items() <= files(desk.folder).items()) == ("started", True)
    last, edited = desk["revision"], files(desk.folder)
    for revision, expected in [*states[::-1], (last, edited)]:
        assert (desk.do("travel", to=revision)["revision"], files(desk.folder)) == (
            revision,
            expected,
        )


def test_the_own_mask_can_be_restored_and_the_edited_one_is_kept(desk):
    labels = wrong_way_round(desk).labels()
    edited = (desk.do("draw", points=PEN).folder / "edited-masks/desk.png").read_bytes()
    saved = desk.do("dropedits").saved()
    assert (desk.labels(), saved.source.mask) == (labels, desk.folder / "masks/desk.png")
    assert files(desk.folder / "edited-masks") == {"desk.png.old1": edited}


def test_a_change_to_the_own_mask_after_an_edit_is_noted(desk):
    desk.do("draw", points=PEN)
    the_desk.put(desk.folder / "masks/desk.png", the_desk.IDS % 4)
    assert desk.open()["notes"] == ["desk.png has changed since you edited a copy of it"]


def test_train_evaluate_and_export_find_the_edited_mask(desk, cli, tmp_path):
    desk.do("draw", points=PEN).do("rename", region=desk.region(NEW), name="pen").do("accept")
    assert truth_of(tmp_path, 0, NEW) == [{NEW}]
    assert "an edited mask (1)" in "".join(
        vars(cli("train", ".", "-o", "m.npz", "--kind", "paper")).values()
    )
    assert cli.json("evaluate", ".", "--mask", "masks")["pixel_accuracy"] > 0.99
    cli("export", "annotations", "--to", "layers", "-o", "out", "--mask", "masks", "--jobs", 1)
    assert any("pen" in path.name for path in (tmp_path / "out/desk").iterdir())


def test_rows_of_owners_csv_outlast_an_edit(desk):
    (desk.folder / "owners.csv").write_text(f"{HEAD}desk,1,3,1\ndesk,3,4,3\n")
    desk.open().do("merge", regions=[desk.region(COIN), desk.region(BOOK)])
    with pytest.warns(bownership.UnusedLabelWarning, match="line 2: is not used"):
        assert truth_of(desk.folder, BOOK, PLATE) == [{BOOK}]
    with pytest.warns(bownership.UnusedLabelWarning):
        assert truth_of(desk.folder, PLATE, APPLE) == [{PLATE}]


def edited_objects(folder, **options):
    client = Client(folder, "desk", **options)
    client.do("merge", regions=[client.region(COIN), client.region(BOOK)]).do("draw", points=PEN)
    client.do("rename", region=client.region(int(client["chosen"])), name="stylo à bille")
    return client.do("accept")


def test_the_users_coco_file_is_not_changed_and_its_export_has_the_edits(tmp_path, cli):
    source = the_desk.coco("desk.png")
    source["images"].append({"id": 2, "file_name": "other.jpg"})
    source["annotations"].append({"id": NEW, "image_id": 2, "bbox": [1, 2, 3, 4]})
    before = files(desk_folder(tmp_path, source, "mine.json"))
    mask = (
        edited_objects(tmp_path, masks=tmp_path / "mine.json")
        .workspace.prepare("desk")
        .draft.image.mask
    )
    assert "is an input" in cli.fails(
        "export", "annotations", "--to", "coco", "-o", "mine.json", "--force"
    )
    cli("export", "annotations", "--to", "coco", "-o", "out.json")
    found = json.loads((tmp_path / "out.json").read_text())
    book, plate, apple, other, pen = found["annotations"]
    assert before.items() <= files(tmp_path).items()
    assert [each["segmentation"] for each in (plate, apple)] == [
        [the_desk.flat(n)] for n in ("plate", "apple")
    ]
    assert (other, apple["occludes"], book["category_id"]) == (
        source["annotations"][-1],
        [PLATE],
        BOOK,
    )
    for record, region in ((book, BOOK), (pen, NEW)):
        assert np.array_equal(run_length_mask(record["segmentation"]), mask == region)
    assert (pen["id"], pen["image_id"]) == (NEW + 1, 1)
    assert (
        found["categories"][-1].items()
        >= {"id": pen["category_id"], "name": "stylo à bille"}.items()
    )


def test_the_users_cvat_file_comes_back_with_the_edits(tmp_path, cli):
    source = drawn_desk().replace("desk.jpg", "desk.png")
    edited_objects(desk_folder(tmp_path, source, "annotations.xml"))
    cli("export", "annotations/desk.json", "--to", "cvat", "-o", "out.xml")
    text = (tmp_path / "out.xml").read_text()
    shapes = [(each.tag, each.get("label")) for each in ElementTree.fromstring(text).find("image")]
    assert shapes[:2] + shapes[-2:] == [
        *(("polygon", name) for name in ("plate", "apple")),
        *(("mask", name) for name in ("book", "stylo à bille")),
    ]
    assert source.partition("<image")[0] in text
    assert source.partition("</image>")[2] in text


def test_a_mask_smaller_than_its_photo_is_edited_in_the_right_place(fresh):
    Image.fromarray(pixels(MASK)[::2, ::2]).save(fresh / "masks/coffee.png")
    Client(fresh).do("draw", points=[(20, 300), (80, 300), (80, 380), (20, 380)])
    rows, columns = np.nonzero(pixels(fresh / "edited-masks/coffee.png") == 7)
    assert (rows.mean(), columns.mean()) == pytest.approx((170, 25), abs=2)


def random_action(rng, client):
    points = rng.uniform(0, (240, 180), (rng.integers(2, 5), 2)).tolist()
    border, regions = int(rng.integers(max(1, len(client["side"])))), len(client["regions"])
    region = int(rng.integers(regions))
    return [
        ("flip", {"border": border}),
        ("flatten", {"border": border}),
        ("order", {"region": region, "front": True}),
        ("accept", {}),
        ("split", {"border": border, "points": points[:2]}),
        ("merge", {"regions": [region, (region + 1) % regions]}),
        ("cut", {"points": points, "reach": 100}),
        ("draw", {"points": points}),
        ("brush", {"points": points, "radius": 4, "region": region, "erase": border % 2 == 0}),
    ][rng.integers(9)]


@pytest.mark.parametrize("seed", range(8))
def test_after_any_actions_the_files_give_what_the_page_shows(tmp_path, seed):
    rng = np.random.default_rng(seed)
    client = Client(plain_folder(tmp_path, layered_scene(seed)[1]), "a")
    for _ in range(14):
        kind, fields = random_action(rng, client)
        try:
            client.do(kind, **fields)
        except bownership.InputError:
            continue
        again = Workspace(tmp_path, bownership.load_model()).open("a")
        for name in ("revision", "status", "basis", "side", "probability", "notes"):
            assert again[name] == client[name], (kind, name)


def owned_cracks(client):
    """For the centre of each labelled crack, the way to its owner."""
    draft = client.workspace.prepare(client.key).draft
    part, centres, steps = draft.parts.borders.crack_centres()
    return {
        tuple(centre): (draft.marks[n].status, *(step * (1 - 2 * draft.marks[n].side)))
        for n, centre, step in zip(part, centres, steps, strict=True)
        if draft.marks[n].status != "predicted"
    }


@pytest.mark.parametrize("seed", range(8))
def test_no_edit_turns_or_drops_a_label_on_a_border_that_remains(tmp_path, seed):
    rng = np.random.default_rng(seed)
    client = Client(plain_folder(tmp_path, layered_scene(seed)[1]), "a")
    for _ in range(4):
        for border in rng.choice(len(client["side"]), 3):
            client.do("flip", border=int(border))
        before = owned_cracks(client.do("accept"))
        client.do("draw", points=rng.uniform(0, (240, 180), (4, 2)).tolist())
        remaining = client.workspace.prepare("a").draft.image.borders.crack_centres()[1]
        after = owned_cracks(client)
        same = [after.get(each) == before[each] for each in map(tuple, remaining) if each in before]
        assert np.mean(same) > 0.98  # a stub of a few cracks joins its neighbour
