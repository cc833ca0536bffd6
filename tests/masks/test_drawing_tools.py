"""LabelMe, CVAT, Cityscapes and Label Studio."""

import numpy as np
import pytest
from PIL import Image

import bownership
from tests.masks import desk
from tests.masks.desk import OUTLINES, SIZE, is_desk, labelled, put
from tests.masks.encodings import runs

ON_PHOTO = {"original_width": SIZE[0], "original_height": SIZE[1]}


def test_labelmes_background_makes_a_hole(tmp_path):
    document = desk.labelme()
    hole = {"label": "_background_", "points": [[60, 70], [90, 100]], "shape_type": "rectangle"}
    document["shapes"].append(hole)
    result = labelled(tmp_path, document)
    assert not result.mask[70:100, 60:90].any()
    assert sorted(result.names.values()) == sorted([*OUTLINES, "unlabelled"])


@pytest.mark.parametrize("is_upright", [True, False])
@pytest.mark.parametrize("stated", [SIZE[::-1], (None, None)])
def test_shapes_fit_a_sideways_photo_however_they_were_drawn(tmp_path, is_upright, stated):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = put(tmp_path / "a.jpg", np.rot90(desk.PHOTO), exif=exif)
    document = desk.labelme() | dict(zip(("imageWidth", "imageHeight"), stated, strict=True))
    for shape in () if is_upright else document["shapes"]:
        shape["points"] = [[y, SIZE[0] - x] for x, y in shape["points"]]
    assert is_desk(bownership.label(photo, put(tmp_path / "a.json", document)).mask)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<annotations><image name="desk.jpg"><polyline/></image></annotations>', "only lines"),
        ('<annotations><image name="desk.jpg"><box/></image></annotations>', "only boxes"),
        ("<annotation><object/></annotation>", "Pascal VOC.*SegmentationObject"),
    ],
)
def test_xml_without_outlines_says_so(tmp_path, text, cause):
    with pytest.raises(bownership.InputError, match=cause):
        labelled(tmp_path, text, "a.xml")


def test_cityscapes_polygons_are_painted_in_order(tmp_path):
    objects = [{"label": name, "polygon": points} for name, points in OUTLINES.items()]
    objects += [objects[0] | {"deleted": 1}, objects[0] | {"label": "license plate"}]
    document = {"imgWidth": SIZE[0], "imgHeight": SIZE[1], "objects": objects}
    assert is_desk(bownership.label(None, put(tmp_path / "a.json", document)).mask)


def polygon(name):
    return {"points": (100 * np.divide(OUTLINES[name], SIZE)).tolist(), "polygonlabels": [name]}


def brush(name):
    values = desk.whole(name).ravel().repeat(4)
    bits = f"{len(values):032b}{7:05b}" + "".join(f"{width - 1:04b}" for width in (3, 4, 8, 16))
    for number, length in enumerate(runs(values)):
        value = f"{255 * (number % 2):08b}"
        bits += f"000{1:03b}{value * 2}"  # two values one by one, and then the rest as repeats
        for start in range(2, length, 1 << 16):
            bits += f"111{min(length - start, 1 << 16) - 1:016b}{value}"
    return {"rle": np.packbits(list(map(int, bits))).tolist(), "brushlabels": [name]}


@pytest.mark.parametrize("shape", [polygon, brush])
@pytest.mark.parametrize(
    "address",
    ["/data/upload/1/0a1b2c3d-my%20desk.jpg", "/data/local-files/?d=a/my%20desk.jpg"],
)
@pytest.mark.parametrize("is_min", [False, True])
def test_label_studios_exports_are_read(tmp_path, shape, address, is_min):
    values = [*map(shape, OUTLINES), {"x": 1, "y": 1, "width": 5, "height": 5}]
    done = {"result": [ON_PHOTO | {"value": value} for value in values]}
    task = {"data": {"photo": address}, "annotations": [{"was_cancelled": True}, done]}
    if is_min:
        task = {"photo": address, "annotation_id": 1, "tag": [ON_PHOTO | each for each in values]}
    result = labelled(tmp_path, [task], photo="my desk.jpg")
    assert is_desk(result.mask)
    assert (result.name(4), result.reading.left_out) == ("apple 4", {"boxes": 1})


def test_a_label_studio_ellipse_is_named_by_its_own_result(tmp_path):
    ellipse = {"x": 50, "y": 50, "radiusX": 10, "radiusY": 10, "rotation": 90}
    results = [ON_PHOTO | {"id": "a", "value": v} for v in (ellipse, ellipse | {"labels": ["egg"]})]
    task = {"data": {"image": "desk.jpg"}, "annotations": [{"result": results}]}
    result = labelled(tmp_path, [task])
    assert (result.mask[:, 160].sum(), result.mask[120].sum(), result.name(1)) == (64, 48, "egg 1")
