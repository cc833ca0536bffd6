import json
import re
import shutil

import jsonschema
import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.core.records import json_schema
from bownership.datasets.label_files import list_labelled
from bownership.datasets.listing import list_folder
from bownership.datasets.truth import read_truth
from tests.helpers import MASK, PHOTO, SAMPLES, claims, owners, pixels, typed
from tests.masks.test_masks import damaged

SCHEMA = json.loads((SAMPLES / "ownership.schema.json").read_text())


def labelled_pairs(folder):
    [sample] = list_labelled(folder)
    [labelling] = read_truth(sample, sample.read()).labellings
    owned = labelling.select(labelling.occludes)
    return set(zip(owned.front.tolist(), owned.back.tolist(), strict=True))


@pytest.fixture
def unlabelled(folder):
    shutil.rmtree(folder / "annotations")
    return folder


def test_an_ownership_file_round_trips_and_follows_the_schema(tmp_path):
    result = bownership.label(PHOTO, MASK, explain=True)
    result.names = {1: "naïve <floor>"}
    bownership.save(result, tmp_path / "a.json")
    loaded = bownership.load(tmp_path / "a.json")
    bownership.save(loaded, tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    assert (loaded.names, loaded.junctions, loaded.source) == (
        result.names,
        result.junctions,
        result.source,
    )
    for path in (tmp_path / "a.json", *(SAMPLES / "annotations").iterdir()):
        jsonschema.validate(json.loads(path.read_text()), SCHEMA)


def test_the_schema_is_the_one_that_the_records_give():
    def fields(schema):  # each version of msgspec spells their types its own way
        return {
            (record, name, about.get("description"), name in body["required"])
            for record, body in schema["$defs"].items()
            for name, about in body["properties"].items()
        }

    assert fields(json_schema()) == fields(SCHEMA), "run scripts/write_schema.py"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"regions": [1]}, r"borders\[0\]\.regions"),
        ({"regions": [1, 1]}, "two different regions"),
        ({"owner": 5}, "owner 5, which is not one of its regions"),
        ({"status": "sure"}, "'sure'"),
        ({"probability": 2}, "probability"),
        ({"points": [[0, 0]]}, "points"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, change, message):
    border = {"regions": [1.0, 2], "owner": 1, "points": [[0, 0], [1, 0.5]]}
    for name, row in (("good", border), ("bad", border | change)):
        (tmp_path / name).write_text(json.dumps({"version": 1, "borders": [row]}), "utf-8-sig")
    assert claims(bownership.load(tmp_path / "good")) == {(1, 2)}
    with pytest.raises(bownership.InputError, match=f"bad: .*{message}"):
        bownership.load(tmp_path / "bad")


def test_a_damaged_ownership_file_gives_a_result_or_our_own_error(tmp_path):
    bownership.save(bownership.label(None, [[1, 2], [3, 3]], explain=True), tmp_path / "a.json")
    content, rng, refused = (tmp_path / "a.json").read_bytes(), np.random.default_rng(0), 0
    for _ in range(300):
        (tmp_path / "a.json").write_bytes(damaged(content, rng))
        try:
            bownership.export(tmp_path / "a.json", "csv", tmp_path / "a.csv", force=True)
        except bownership.InputError:
            refused += 1
    assert 100 < refused < 300


def test_a_typed_ownership_file_is_truth_and_a_predicted_one_is_not(unlabelled):
    path = unlabelled / "annotations" / "coffee.json"
    bownership.save(bownership.label(PHOTO, MASK), path)
    with pytest.raises(bownership.InputError, match="accepted or corrected"):
        bownership.evaluate(unlabelled)
    border = {"regions": [1, 2], "owner": 1, "points": [[0, 108], [50, 75], [100, 40], [151, 0]]}
    path.write_text(json.dumps({"version": 1, "borders": [border]}))
    assert labelled_pairs(unlabelled) == {(1, 2)}


@pytest.mark.parametrize("name", ["coffee.json", "coffee.ownership.json"])
def test_a_short_typed_line_labels_its_border(unlabelled, name):
    typed(unlabelled / "annotations" / name, (1, 2, [[50, 75], [60, 68]]))
    assert labelled_pairs(unlabelled) == {(1, 2)}


def test_every_label_that_is_not_used_is_named_with_the_reason(unlabelled, cli):
    long, short = [[0, 108], [50, 75]], [[100, 40], [110, 32]]
    typed(unlabelled / "annotations/coffee.json", (1, 2, long), (2, 1, short), (5, 1, short))
    typed(unlabelled / "annotations/camera.json", (1, 2, [[0, 0], [3, 3]]))
    typed(unlabelled / "annotations/tea.json", (1, 2, long))
    (unlabelled / "annotations/instances.json").write_text('{"images": []}')
    for command in (["evaluate"], ["train", "-o", "a.npz", "--steps", 1]):
        shown = cli(*command, unlabelled, "--jobs", 2).err
        stray, camera, outvoted, lost = (n for n in shown.splitlines() if n.startswith("note: "))
        assert "tea.json: is not used, since the folder has no image" in stray
        assert "camera.json" in camera
        assert '"region 2 is in front of region 1" at (105, 36) is not used: a longer' in outvoted
        assert lost.endswith("the mask has no such border there")


@pytest.mark.parametrize(
    ("to", "place"), [("csv", "owners.csv"), ("csv", "t.csv"), ("map", "truth/coffee-1.png")]
)
@pytest.mark.parametrize("command", [["evaluate"], ["train", "-o", "a.npz"]])
def test_exported_predictions_are_not_truth(unlabelled, cli, to, place, command):
    bownership.export(bownership.label(PHOTO, MASK), to, unlabelled / place)
    option = ["--owners", unlabelled / place] * (place == "t.csv")
    assert "predicted" in cli(*command, unlabelled, *option, code=1).err


def test_predicted_orders_are_not_imported(unlabelled, cli):
    bownership.export(bownership.label(PHOTO, MASK), "order", "order.json")
    assert "only predicted orders" in cli.fails(
        "import", "instaorder", "order.json", unlabelled, "-o", "d"
    )


def test_only_the_checked_rows_of_an_exported_table_are_truth(unlabelled):
    table = unlabelled / "owners.csv"
    bownership.export(bownership.label(PHOTO, MASK), "csv", table)
    table.write_text(
        re.sub(r"(coffee,\d,\d,3,.*)predicted", r"\1Accepted", table.read_text(), count=1)
    )
    with pytest.warns(bownership.UnusedLabelWarning, match="rows are not used"):
        [(front, _)] = labelled_pairs(unlabelled)
    assert front == 3


def test_labels_are_not_attached_to_a_changed_mask(folder):
    Image.fromarray(pixels(MASK)[:, ::-1]).save(folder / "masks" / "coffee.png")
    with pytest.raises(bownership.InputError, match=r"coffee\.json: was made for another mask"):
        bownership.evaluate(folder)


@pytest.mark.parametrize(
    "text",
    [
        "image,region_a,region_b,owner\ncoffee,2,3,3\ncoffee,5,3,5\ncoffee,1,2,\ncoffee,6,5,none",
        "\ufeffMy labels\r\n\r\n Owner ;Image;Region A;region-b;note\r\n"
        "3.0;Coffee.JPG;2;3;\r\n;;;;\r\n5;images/coffee.jpg;5;3;x",
        'image\tregion_a\tregion_b\towner\n"coffee"\t#020000\t#030000\t#030000\ncoffee\t5\t3\t#050000\n',
    ],
)
def test_a_table_of_owners_reads_as_people_type_it(unlabelled, text):
    (unlabelled / "owners.csv").write_text(text, "utf-8", newline="")
    assert labelled_pairs(unlabelled) == {(3, 2), (5, 3)}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("coffee,2,3,4", "neither region"),
        ("tea,2,3,3", "no image named 'tea'"),
        ("coffee,1,5,5", "no border between 1 and 5"),
        ("coffee,2,cup,2", "'cup' is neither"),
        ("coffee,3,2,2", "another owner"),
    ],
)
def test_a_wrong_row_is_named_by_its_line(unlabelled, row, message):
    (unlabelled / "owners.csv").write_text(f"image,region_a,region_b,owner\ncoffee,2,3,3\n{row}\n")
    with pytest.raises(bownership.InputError, match=f"owners.csv: line 3: .*{message}"):
        labelled_pairs(unlabelled)


def test_masks_beside_their_photos_are_found_and_other_files_are_not(tmp_path):
    beside = {
        "a.json": '{"version": "5", "shapes": []}',
        "b.txt": "0 0.1 0.1 0.9 0.1 0.5 1.0",
        "c_seg.png": "",
        "d.png": "",
        "e.txt": "2 cups on a table",
        "f.json": '{"version": 1, "borders": []}',
    }
    for name, text in beside.items():
        (tmp_path / name).write_text(text)
        (tmp_path / f"{name[0]}.jpg").touch()
    found = [sample.mask and sample.mask.path.name for sample in list_folder(tmp_path).samples]
    assert found == [*list(beside)[:4], None, None]


def test_folders_may_be_untidy(unlabelled):
    (unlabelled / "images" / "coffee.jpg").rename(unlabelled / "images" / "caf\u00e9 1.JPG")
    (unlabelled / "masks" / "coffee.png").rename(unlabelled / "masks" / "cafe\u0301 1.PNG")
    for stray in ("Thumbs.db", ".DS_Store", "._camera.jpg", "notes.txt"):
        (unlabelled / "images" / stray).write_text("x")
    samples = list_folder(unlabelled).samples
    assert [sample.name for sample in samples] == ["astronaut", "caf\u00e9 1", "camera"]
    assert owners(bownership.label(samples[1].photo, samples[1].mask.path)) == owners(
        bownership.label(PHOTO, MASK)
    )
