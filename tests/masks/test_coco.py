import pytest

import bownership
from tests.masks import desk
from tests.masks.desk import OUTLINES, is_desk, labelled


def changed(part, **fields):
    """A field that is None is taken out."""
    document = desk.coco()
    document[part] = [
        {name: value for name, value in (record | fields).items() if value is not None}
        for record in document[part]
    ]
    return document


@pytest.mark.parametrize(
    "document",
    [
        changed("annotations", id=None),
        changed("annotations", id=1),
        changed("annotations", id="a7f3"),
        changed("annotations", image_id="1"),
        changed("annotations", image_id=1.0),
        changed("annotations", image_id=None),
        changed("annotations", image_id="desk.jpg"),
        changed("images", id="1"),
        changed("images", id=None),
        changed("images", width=0, height=0),
        changed("images", width=None, height=None),
        changed("images", width="320", height=240.0),
        changed("images", file_name="C:\\photos\\DESK.png"),
        changed("images", file_name="0a1b2c3d-desk.jpg"),
        changed("images", file_name=None, coco_url="val2017/desk.jpg", neg_category_ids=[]),
    ],
)
def test_a_harmless_flaw_changes_nothing(tmp_path, document):
    result = labelled(tmp_path, document)
    assert is_desk(result.mask)
    assert result.name(3) == "plate 3"


@pytest.mark.parametrize("form", [desk.flat, OUTLINES.get, lambda name: [[], OUTLINES[name]]])
def test_a_polygon_may_be_nested_in_any_way(tmp_path, form):
    document = desk.coco()
    for record, name in zip(document["annotations"], OUTLINES, strict=True):
        record["segmentation"] = form(name)
    assert is_desk(labelled(tmp_path, document).mask)


def test_a_box_among_polygons_is_left_out_and_counted(tmp_path):
    document = desk.coco()
    document["annotations"].append({"id": 9, "image_id": 1, "bbox": [1, 1, 9, 9]})
    result = labelled(tmp_path, document)
    assert is_desk(result.mask)
    assert result.reading.left_out == {"boxes": 1}


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (changed("annotations", segmentation=[[]], bbox=[1, 1, 9, 9]), "only boxes"),
        (changed("annotations", segmentation=[], keypoints=[1, 1, 2]), "only keypoints"),
        (changed("annotations", segmentation=[[1, 1, 9, 9]]), "only shapes that are empty"),
        (changed("annotations", segmentation=[[400, 1, 500, 9, 400, 90]]), "outside the image"),
        (changed("annotations", segmentation=[[0.1, 0.1, 0.6, 0.1, 0.3, 0.4]]), "are empty"),
        (changed("annotations", image_id=2), "no annotation whose image_id"),
        (desk.coco() | {"images": desk.coco()["images"] + desk.coco("b.jpg")["images"]}, "same id"),
    ],
)
def test_a_file_that_draws_nothing_says_why(tmp_path, document, cause):
    with pytest.raises(bownership.InputError, match=f"mask.json: .*{cause}"):
        labelled(tmp_path, document)


def test_an_image_without_annotations_has_no_objects(tmp_path):
    assert labelled(tmp_path, desk.coco() | {"annotations": []}).reading.objects == 0


@pytest.mark.parametrize(
    ("image_id", "photo"),
    [("desk", "desk.jpg"), (139, "000000000139.jpg"), (139, "COCO_val2014_000000000139.jpg")],
)
def test_a_list_of_results_is_matched_by_image_id(tmp_path, image_id, photo):
    own = [each | {"image_id": image_id} for each in desk.coco(coded=True)["annotations"]]
    listed = [own[0] | {"image_id": 5}, *own]
    result = labelled(tmp_path, listed, photo=photo)
    assert is_desk(result.mask)
    assert (result.reading.kind, result.source.image_id) == ("COCO results", image_id)
    with pytest.raises(bownership.InputError, match="only by image_id"):
        labelled(tmp_path, listed, photo="IMG_139.jpg")


def test_cocoas_depth_order_decides_without_a_photo(tmp_path):
    regions = [
        {"segmentation": desk.flat(name), "name": name, "order": 4 - n, "isStuff": 0}
        for n, name in enumerate(OUTLINES)
    ]
    people = [{"image_id": 1, "regions": regions}, {"image_id": 1, "regions": regions[:1]}]
    path = desk.put(tmp_path / "a.json", {"images": desk.coco()["images"], "annotations": people})
    result = bownership.label(None, path)
    assert is_desk(result.mask)
    assert result.name(1) == "coin 1"
    assert bownership.label(None, path, annotator=2).reading.objects == 1
    assert is_desk(labelled(tmp_path, people[0]).mask)
