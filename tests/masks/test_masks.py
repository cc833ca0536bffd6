import csv
import json

import numpy as np
import pytest
from PIL import Image

import bownership
from tests.helpers import MASK, PHOTO, layered_scene, owners, pixels
from tests.masks import encodings

BOX, TRIANGLE = [[10, 10], [60, 10], [60, 50], [10, 50]], [[20, 20], [40, 20], [20, 40]]
FAR_BOX = [[80, 60], [90, 60], [90, 70], [80, 70]]
CANVAS = np.zeros((80, 100, 3), np.uint8)


@pytest.mark.parametrize("name", encodings.LOSSLESS)
def test_lossless_encodings_give_identical_owners(tmp_path, name):
    encodings.LOSSLESS[name](tmp_path / name, pixels(MASK))
    assert owners(bownership.label(PHOTO, tmp_path / name)) == owners(bownership.label(PHOTO, MASK))


def test_values_in_memory_give_identical_owners():
    mask = pixels(MASK)
    stack = [inside for _, inside in encodings.objects(mask)]
    records = [{"segmentation": inside, "area": 1} for inside in stack]
    expected = owners(bownership.label(PHOTO, MASK))
    for value in (
        mask,
        mask.tolist(),
        Image.fromarray(mask),
        stack,
        np.array(stack),
        np.array(stack)[:, None],
        records,
    ):
        assert owners(bownership.label(PHOTO, value)) == expected


@pytest.mark.parametrize("write", [encodings.mat, encodings.mat73])
def test_the_annotator_can_be_chosen(tmp_path, write):
    mask = pixels(MASK)
    write(tmp_path / "two.mat", mask, mask + 10)
    assert bownership.label(None, tmp_path / "two.mat", annotator=2).mask.min() == 11
    with pytest.raises(bownership.InputError, match="has 2 annotators"):
        bownership.label(None, tmp_path / "two.mat", annotator=3)


def polygon_files():
    flat = [np.ravel(points).tolist() for points in (TRIANGLE, BOX, FAR_BOX)]
    records = [{"id": 1, "segmentation": flat[:1]}, {"id": 2, "segmentation": flat[1:]}]
    shapes = [{"label": "thing", "points": TRIANGLE}]
    shapes += [
        {"label": "thing", "points": p[::2], "group_id": 0, "shape_type": "rectangle"}
        for p in (BOX, FAR_BOX)
    ]
    elements = "".join(
        f'<polygon label="thing" group_id="{min(n, 1)}" '
        f'points="{";".join(f"{x},{y}" for x, y in points)}"/>'
        for n, points in enumerate((TRIANGLE, BOX, FAR_BOX))
    )
    return {
        "coco.json": json.dumps(encodings.coco_document((80, 100), records)),
        "labelme.json": json.dumps({"shapes": shapes, "imageWidth": 100, "imageHeight": 80}),
        "cvat.xml": f'<annotations><image name="a" width="100" height="80">'
        f"{elements}</image></annotations>",
        "yolo.txt": "\n".join(
            "0 " + " ".join(map(str, np.divide(p, [100, 80]).flat)) for p in (TRIANGLE, BOX)
        ),
    }


@pytest.mark.parametrize("name", polygon_files())
def test_polygons_keep_their_names_parts_and_nested_objects(tmp_path, name):
    (tmp_path / name).write_text(polygon_files()[name], "utf-8-sig")
    (tmp_path / "classes.txt").write_text("thing\n")
    result = bownership.label(CANVAS, tmp_path / name)
    areas = np.bincount(result.mask.ravel())
    assert areas[1] == pytest.approx(200, abs=12)
    assert areas[1] + areas[2] == 2000 + 100 * (name != "yolo.txt")
    assert (result.name(1), result.name(0)) == ("thing 1", "unlabelled 0")


def test_cvats_z_order_decides_what_is_visible(tmp_path):
    (tmp_path / "a.xml").write_text(
        polygon_files()["cvat.xml"].replace('group_id="0"', 'z_order="-1"')
    )
    assert set(bownership.label(None, tmp_path / "a.xml").mask.flat) == {0, 2}


def test_a_photo_that_the_file_lacks_is_named(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(encodings.coco_document((9, 9), [], "tea.jpg")))
    with pytest.raises(bownership.InputError, match=r"a\.json: has no image named coffee\.jpg"):
        bownership.label(PHOTO, tmp_path / "a.json")


def damaged(content, rng):
    place, kind = rng.integers(len(content)), rng.integers(4)
    oddities = [b"-1", b"1e999", b"null", b"[]", b'"', b"9999999999", b"{}", b"nan", b"\0", b"\xff"]
    middle = [b"", bytes([rng.integers(256)]), oddities[rng.integers(len(oddities))], b""][kind]
    return content[:place] + middle + (content[place + rng.integers(1, 6) :] if kind else b"")


FUZZED = ["bsds.seg", "instances.json", "sam.json", "cvat.xml", "ids.npy", "8.png", "16.TIF"]


@pytest.mark.parametrize("name", [*FUZZED, *(f"polygons-{name}" for name in polygon_files())])
def test_a_damaged_file_gives_a_result_or_our_own_error(tmp_path, name):
    path, rng, refused = tmp_path / name, np.random.default_rng(0), 0
    if name in FUZZED:
        encodings.LOSSLESS[name](path, layered_scene(0, (20, 16), 2)[1])
    else:
        path.write_text(polygon_files()[name.removeprefix("polygons-")])
    content = path.read_bytes()
    for _ in range(80):
        path.write_bytes(damaged(content, rng))
        try:
            bownership.label(CANVAS, path)
        except bownership.BownershipError as error:
            assert name in str(error)
            assert "\n" not in str(error)
            refused += 1
    assert refused > 10


@pytest.mark.parametrize("name", ["coco.json", "labelme.json", "cvat.xml"])
def test_a_huge_stated_size_is_refused(tmp_path, name):
    (tmp_path / name).write_text(polygon_files()[name].replace("100", "100000000"))
    with pytest.raises(bownership.LimitError, match="over the limit"):
        bownership.label(None, tmp_path / name)


def test_real_files_give_the_regions_that_their_sources_list(data):
    root = data / "formats"
    for row in csv.DictReader((root / "SOURCES.csv").read_text().splitlines()):
        files = row["files"].split(";")
        mask = root / files[-1 if "panoptic" in files[0] else 1]
        result = bownership.label(root / files[0], mask, parts=True)
        regions = len(set(np.unique(result.mask).tolist()) - {-1 if row["format"] == "sam" else 0})
        listed = int(row["instances"]) - result.reading.left_out.get("duplicates", 0)
        # Overlapping masks can hide an object wholly.
        assert listed - 2 * (row["format"] in ("sam", "yolo", "coco")) <= regions <= listed, files
