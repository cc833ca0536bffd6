import csv
import json
import shutil

import pytest

import bownership
from bownership.exports.format import JoinedExport
from bownership.exports.table import EXPORTS
from tests.helpers import layered_scene
from tests.masks import desk

NAMES = ["train/a", "train/b", "val/a"]


@pytest.fixture
def results(tmp_path):
    for seed, name in enumerate(NAMES):
        for part, values in zip(("images", "masks"), layered_scene(seed), strict=True):
            desk.put(tmp_path / f"set/{part}/{name}.png", values)
    assert bownership.label_folder(tmp_path / "set", tmp_path / "out", jobs=1).done == 3
    return tmp_path / "out"


def files(path):
    found = [each for each in (path, *sorted(path.rglob("*"))) if each.is_file()]
    return {each.relative_to(path).as_posix(): each.read_bytes() for each in found}


@pytest.mark.parametrize("to", EXPORTS)
def test_each_format_gives_the_same_on_one_core_and_two(cli, results, tmp_path, to):
    for name, jobs in (("one", 1), ("two", 2), ("two", 1)):
        assert (
            "Exported 3 images"
            in cli("export", results, "--to", to, "-o", name, "--jobs", jobs).out
        )
    found = files(tmp_path / "one")
    assert found == files(tmp_path / "two")
    if isinstance(EXPORTS[to], JoinedExport):
        assert list(found) == ["."]
    else:
        assert sorted({name[: len("train/a") if "train" in name else 5] for name in found}) == NAMES


def test_a_file_of_many_images_tells_them_apart(results, tmp_path):
    for to in ("pairs", "order", "coco"):
        bownership.export(results, to, tmp_path / to)
    rows = list(csv.DictReader((tmp_path / "pairs").read_text().splitlines()))
    for name in NAMES:
        pairs = bownership.load(results / f"{name}.json").pairs()
        assert sum(row["image"] == name for row in rows) == len(pairs)
    orders, coco = (json.loads((tmp_path / to).read_text()) for to in ("order", "coco"))
    wanted = [(number, f"{name}.png") for number, name in enumerate(NAMES, 1)]
    assert [(each["image_id"], each["file_name"]) for each in orders["annotations"]] == wanted
    assert [(each["id"], each["file_name"]) for each in coco["images"]] == wanted
    by_id = {record["id"]: record for record in coco["annotations"]}
    assert len(by_id) == len(coco["annotations"])
    for record in by_id.values():
        assert {by_id[other]["image_id"] for other in record["occludes"]} <= {record["image_id"]}


def test_a_bad_result_is_named_and_other_json_is_passed_over(cli, results):
    arguments = ("export", results, "--to", "coco", "-o", results / "all.json", "--jobs", 1)
    cli(*arguments)
    (results / "val/a.json").write_text('{"borders": [')
    said = cli(*arguments, code=1)
    assert "Passed over 1 JSON file" in said.out
    assert "a.json: is damaged" in said.err
    assert len(json.loads((results / "all.json").read_text())["images"]) == 2


def test_no_result_or_mask_is_replaced(cli, results, tmp_path):
    before = files(tmp_path)
    for to, output in (("order", "out/val/a.json"), ("depth", "set/masks")):
        said = cli("export", results, "--to", to, "-o", output, "--force", "--jobs", 1, code=1)
        assert "is an input" in said.err
    assert files(tmp_path) == before


def test_a_data_set_that_has_moved_is_named(cli, results, tmp_path):
    shutil.move(tmp_path / "set", tmp_path / "moved")
    arguments = ("export", results, "--to", "ora", "-o", "layers", "--jobs", 1)
    assert "give it with --" in cli(*arguments, code=1).err
    cli(*arguments, "--photo", "moved/images", "--mask", "moved/masks")


def test_the_ending_chooses_the_format(cli, results, tmp_path):
    cli("export", results, "--to", "orientation", "-o", "maps", "--ending", "mat", "--jobs", 1)
    assert (tmp_path / "maps/val/a.mat").read_bytes().startswith(b"MATLAB")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("set", "--to", "pairs"), "has no ownership files"),
        (
            ("out", "--to", "csv", "--min-probability", 0.5),
            "--min-probability does nothing for csv",
        ),
        (("out", "--to", "pairs", "--min-probability", 80), "must be from 0 to 1"),
        (("out", "--to", "ora", "--groups", 0), "--groups must be 1 or more"),
        (("out", "--to", "depth", "--ending", "jpg"), "--ending must be .png"),
    ],
)
def test_a_mistake_gets_one_line(cli, results, tmp_path, arguments, cause):
    assert cause in cli.fails("export", *arguments, "-o", "new")
    assert not (tmp_path / "new").exists()


def test_a_folder_is_not_given_a_files_name(cli, results):
    assert "a folder of .psd files" in cli.fails("export", results, "--to", "psd", "-o", "all.psd")
