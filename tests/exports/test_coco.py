import json
import shutil

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.masks.shapes import run_length_mask
from tests.helpers import MASK, PHOTO, noise_mask, pixels, with_band
from tests.masks import desk, encodings

ADDED = ("occludes", "occluded_by", "layer")


def exported(result, folder, **options):
    bownership.save(result, folder / "result.json")
    bownership.export(folder / "result.json", "coco", folder / "out.json", **options)
    return json.loads((folder / "out.json").read_text())


def stripped(value):
    if isinstance(value, dict):
        return {name: stripped(each) for name, each in value.items() if name not in ADDED}
    return list(map(stripped, value)) if isinstance(value, list) else value


def masks_in(document):
    return {a["region_id"]: run_length_mask(a["segmentation"]) for a in document["annotations"]}


def assert_says(result, records):
    """`records` are by region id."""
    ids, matrix = result.occlusion_matrix()
    assert matrix.any()
    for region, row, column in zip(ids, matrix, matrix.T, strict=True):
        for name, line in (("occludes", row), ("occluded_by", column)):
            wanted = [records[ids[n]].get("id", ids[n]) for n in np.flatnonzero(line)]
            assert records[region][name] == wanted
    order = [region for region in result.layers().order if region in ids]
    assert [records[region]["layer"] for region in order] == list(range(1, len(ids) + 1))


@pytest.mark.parametrize("new_id", [int, str, lambda n: f"uuid-{n}", None])
def test_the_users_own_file_comes_back_with_only_the_new_fields(tmp_path, new_id):
    source = desk.coco() | {"info": {"é": [1.0, 10**20, None]}}
    source["images"].append({"id": 2, "file_name": "other.jpg"})
    box = {"id": 5, "image_id": 1, "bbox": [1, 2, 3, 4], "attributes": {"x": True}}
    source["annotations"] += [box, box | {"id": 6, "image_id": 2}]
    for record in source["annotations"]:
        number = record.pop("id")
        record |= {"id": new_id(number)} if new_id else {}
    result = desk.labelled(tmp_path, source)
    found = exported(result, tmp_path)
    assert json.dumps(stripped(found)) == json.dumps(source)
    *shapes, box, other = found["annotations"]
    assert_says(result, dict(enumerate(shapes, 1)))
    assert [box[name] for name in ADDED] == [[], [], None]
    assert other == source["annotations"][-1]


def test_a_list_of_results_stays_a_list_and_can_be_written_again(cli, tmp_path):
    source = [record | {"score": 0.9} for record in desk.coco(coded=True)["annotations"]]
    found = exported(desk.labelled(tmp_path, source, photo="1.jpg"), tmp_path)
    assert stripped(found) == source
    assert all(record["layer"] for record in found)
    cli("export", "result.json", "--to", "coco", "-o", "out.json", "--groups", 1)
    assert {record["layer"] for record in json.loads((tmp_path / "out.json").read_text())} == {1}
    assert "is an input" in cli.fails("export", "result.json", "--to", "coco", "-o", "mask.json")


def test_a_layer_field_of_the_users_own_is_kept(tmp_path):
    source = desk.coco()
    for record in source["annotations"]:
        record["layer"] = "mine"
    first = exported(desk.labelled(tmp_path, source), tmp_path)
    assert {record["original_layer"] for record in first["annotations"]} == {"mine"}
    assert exported(desk.labelled(tmp_path, first), tmp_path) == first


def test_an_edited_source_is_checked_against_the_result(cli, tmp_path):
    source = desk.coco()
    exported(desk.labelled(tmp_path, source), tmp_path)
    desk.put(tmp_path / "mask.json", source | {"info": "added since"})
    cli("export", "result.json", "--to", "coco", "-o", "out.json")
    source["annotations"][2]["segmentation"] = [[0, 0, 99, 0, 99, 99]]
    desk.put(tmp_path / "mask.json", source)
    assert "another mask" in cli.fails("export", "result.json", "--to", "coco", "-o", "out.json")


@pytest.mark.parametrize(
    "name", ["coco/instances_polygons_crowd", "coco-panoptic/panoptic_examples"]
)
def test_real_files_come_back_whole(cli, data, tmp_path, name):
    source = data / f"formats/{name}.json"
    assert bownership.label_folder(source.parent, tmp_path / "out", masks=source, jobs=1).done == 2
    cli("export", "out", "--to", "coco", "-o", "back.json")
    found = json.loads((tmp_path / "back.json").read_text())
    assert stripped(found) == json.loads(source.read_text())
    records = [s for each in found["annotations"] for s in each.get("segments_info", [each])]
    assert np.mean([record["layer"] is not None for record in records]) > 0.9


@pytest.mark.parametrize("name", ["8.png", "rgb.png", "stack.npy", "sam.json", "sam", "cvat.xml"])
def test_other_masks_give_a_new_file_with_the_same_pixels(tmp_path, name):
    encodings.LOSSLESS[name](tmp_path / name, pixels(MASK))
    result = bownership.label(PHOTO, tmp_path / name)
    found = exported(result, tmp_path)
    assert found["images"] == [{"id": 1, "file_name": "coffee.jpg", "width": 600, "height": 400}]
    assert list(masks_in(found)) == result.instances
    assert all(np.array_equal(each, result.mask == n) for n, each in masks_in(found).items())
    assert_says(result, {record["region_id"]: record for record in found["annotations"]})


@pytest.mark.parametrize("seed", range(20))
def test_run_lengths_areas_and_boxes_are_pycocotools_own(tmp_path, seed):
    mask = noise_mask(seed)
    bownership.export(bownership.label(None, mask), "coco", tmp_path / "a.json")
    records = json.loads((tmp_path / "a.json").read_text())["annotations"]
    assert [record["id"] for record in records] == np.unique(mask).tolist()
    for record in records:
        wanted = encodings.compressed(mask == record["id"])
        assert record["segmentation"] == wanted
        assert record["area"] == encodings.coco.area(wanted)
        assert record["bbox"] == encodings.coco.toBbox(wanted).tolist()


@pytest.mark.parametrize("in_memory", [False, True])
def test_neither_repaired_pixels_nor_the_background_are_exported(tmp_path, in_memory):
    mask = with_band(pixels(MASK) - 1, 255)
    result = bownership.label(PHOTO, mask if in_memory else desk.put(tmp_path / "m.png", mask))
    assert 255 not in result.mask
    bownership.export(result, "coco", tmp_path / "a.json")
    found = masks_in(json.loads((tmp_path / "a.json").read_text()))
    assert list(found) == [1, 2, 3, 4, 5]
    assert all(np.array_equal(inside, mask == region) for region, inside in found.items())


def test_shapes_stay_whole_where_they_overlap_and_keep_their_holes(tmp_path):
    source = desk.labelme()
    source["shapes"].insert(2, {"label": "_background_", "points": desk.ellipse(150, 120, 9, 9)})
    found = masks_in(exported(desk.labelled(tmp_path, source), tmp_path))
    coin, book, plate, _ = found.values()
    assert (coin != desk.whole("coin")).sum() < 0.1 * coin.sum()
    assert (book[120, 150], plate[120, 150], book[140, 150]) == (False, True, True)


@pytest.mark.parametrize("orientation", [3, 6])
@pytest.mark.parametrize("name", ["mask.png", "mask.txt"])
def test_a_mask_drawn_on_a_stored_photo_is_turned_as_it_is_seen(tmp_path, orientation, name):
    exif = Image.Exif()
    exif[0x0112] = orientation
    photo = desk.put(tmp_path / "a.jpg", exif=exif)
    mask = desk.put(tmp_path / name, desk.IDS[::2, ::2] if "png" in name else desk.yolo())
    result = bownership.label(photo, mask)
    apple = masks_in(exported(result, tmp_path))[desk.APPLE]
    seen = np.rot90(desk.IDS == desk.APPLE, {3: 2, 6: -1}[orientation])
    assert (apple != seen).sum() < 0.1 * seen.sum()


def test_files_of_one_image_each_are_joined_with_all_their_fields(cli, tmp_path):
    records = [r | {"stability_score": 0.5} for r in desk.coco(coded=True)["annotations"]]
    for number in (7, 8):
        image = {"image_id": number, "file_name": f"sa_{number}.jpg", "width": 320, "height": 240}
        desk.put(tmp_path / f"set/sa_{number}.jpg")
        desk.put(tmp_path / f"set/sa_{number}.json", {"image": image, "annotations": records})
    cli("label", "set", "-o", "out", "--jobs", 1)
    cli("export", "out", "--to", "coco", "-o", "all.json", "--jobs", 1)
    found = json.loads((tmp_path / "all.json").read_text())
    assert [image["id"] for image in found["images"]] == [7, 8]
    assert [(r["id"], r["stability_score"]) for r in found["annotations"]] == [
        (number, 0.5) for number in range(1, 9)
    ]
    assert min(n for record in found["annotations"][4:] for n in record["occludes"]) > 4
    cli("export", "out", "--to", "order", "-o", "order.json", "--jobs", 1)
    orders = json.loads((tmp_path / "order.json").read_text())["annotations"]
    assert [record["image_id"] for record in orders] == [7, 8]


def test_files_of_many_images_are_not_mixed(cli, tmp_path):
    source = desk.coco()
    source["images"].append({"id": 2, "file_name": "b.jpg"})
    for split in ("train", "valid"):
        desk.put(tmp_path / f"set/{split}/desk.jpg")
        desk.put(tmp_path / f"set/{split}/_annotations.coco.json", source)
    cli("label", "set", "-o", "out", "--jobs", 1)
    assert "export the subfolder of each" in cli.fails("export", "out", "--to", "coco", "-o", "a")
    assert "Left 1 image unchanged" in cli("export", "out/train", "--to", "coco", "-o", "a").out
    shutil.copy(tmp_path / "out/train/desk.json", tmp_path / "out/train/copy.json")
    assert "one image for both" in cli.fails("export", "out/train", "--to", "coco", "-o", "a")


@pytest.mark.parametrize(("region", "layers"), [(0, []), (7, [1])])
def test_a_mask_of_one_region(tmp_path, region, layers):
    result = desk.labelled(tmp_path, np.full_like(desk.IDS, region), "mask.png")
    assert [record["layer"] for record in exported(result, tmp_path)["annotations"]] == layers


def test_a_result_from_another_mask_is_not_counted_as_exported(cli, tmp_path):
    bownership.save(desk.labelled(tmp_path, desk.coco()), tmp_path / "out/a.json")
    bownership.save(bownership.label(PHOTO, MASK), tmp_path / "out/b.json")
    done = cli("export", "out", "--to", "coco", "-o", "back.json", "--jobs", 1)
    assert "Exported 1 image" in done.out
    assert "Left out 1 result" in done.out + done.err
