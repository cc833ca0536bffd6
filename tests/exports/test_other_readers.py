"""Other tools' own readers, on our files."""

import json
import warnings

import numpy as np
import pytest

import bownership
from tests.helpers import MASK, PHOTO, pixels
from tests.masks import desk

pytestmark = pytest.mark.filterwarnings("ignore")


def reader(name):
    with warnings.catch_warnings(action="ignore"):
        return pytest.importorskip(name, reason=f"needs {name}")


@pytest.fixture
def result():
    return bownership.label(PHOTO, MASK)


@pytest.fixture
def new_coco(result, tmp_path):
    bownership.export(result, "coco", tmp_path / "annotations/instances_a.json")
    desk.put(tmp_path / "images/a/coffee.jpg", pixels(PHOTO))
    return tmp_path / "annotations/instances_a.json"


def painted(masks):
    return sum(inside * number for number, inside in enumerate(masks, 1))


def test_pycocotools(new_coco, tmp_path):
    from pycocotools.coco import COCO

    coco = COCO(new_coco)
    assert np.array_equal(painted(map(coco.annToMask, coco.imgToAnns[1])), pixels(MASK))
    assert 3 in coco.anns[5]["occludes"]
    bownership.export(desk.labelled(tmp_path, desk.coco()), "coco", tmp_path / "own.json")
    assert desk.PLATE in COCO(tmp_path / "own.json").anns[desk.APPLE]["occludes"]


def test_supervision(new_coco):
    dataset = reader("supervision").DetectionDataset.from_coco(str(PHOTO.parent), str(new_coco))
    [(_, _, detections)] = dataset
    assert np.array_equal(painted(detections.mask), pixels(MASK))


def test_datumaro_reads_coco(new_coco):
    [item] = reader("datumaro").Dataset.import_from(str(new_coco), "coco_instances")
    masks = {each.id: each.image for each in item.annotations if each.type.name == "mask"}
    assert np.array_equal(painted(masks[number] for number in range(1, 7)), pixels(MASK))
    assert item.id == json.loads(new_coco.read_text())["images"][0]["file_name"][:-4]


def test_datumaro_reads_cvat(result, tmp_path):
    bownership.export(result, "cvat", tmp_path / "a.xml")
    desk.put(tmp_path / "images/coffee.jpg", pixels(PHOTO))
    [item] = reader("datumaro").Dataset.import_from(str(tmp_path / "a.xml"), "cvat")
    assert np.array_equal(painted(each.image for each in item.annotations), pixels(MASK))
    front_first = np.argsort([-each.z_order for each in item.annotations]) + 1
    assert front_first.tolist() == result.layers().order
