import pytest

import bownership
from tests.masks import desk
from tests.masks.desk import is_desk, put

POSE = "0 0.5 0.5 0.3 0.6 0.45 0.3 {0} 0.55 0.3 {0} 0.4 0.7 {0} 0.6 0.7 {0}"


def labelled(folder, text, **options):
    return desk.labelled(folder, text, "labels/train/desk.txt", **options)


@pytest.mark.parametrize(
    "end", [lambda n: " 0.91", lambda n: f" {n}", lambda n: f" 0.91 {n}", lambda n: "\r\n"]
)
def test_a_score_or_track_id_at_the_end_is_no_point(tmp_path, end):
    assert (labelled(tmp_path, desk.yolo(end)).mask == labelled(tmp_path, desk.yolo()).mask).all()


def test_a_lone_track_id_of_1_is_told_from_a_point_on_the_frame(tmp_path):
    coin = desk.yolo().splitlines()[0]
    assert (labelled(tmp_path, f"{coin} 0.91 1").mask == labelled(tmp_path, coin).mask).all()
    assert labelled(tmp_path, "0 0.2 0.5 0.8 0.5 0.8 1 0.2 1").mask[-1, 70] == 1


@pytest.mark.parametrize(
    ("row", "kind"),
    [("0 0.31", "empty rows"), ("3", "empty rows"), ("1 0.1 0.9 0.1 0.1 0.8", "boxes")],
)
def test_a_row_without_a_polygon_is_left_out_and_counted(tmp_path, row, kind):
    result = labelled(tmp_path, desk.yolo() + row)
    assert is_desk(result.mask)
    assert result.reading.left_out == {kind: 1}
    with pytest.raises(bownership.InputError, match=f"only {kind}"):
        labelled(tmp_path, row)


@pytest.mark.parametrize("names", ["names: [a, b, c, pear]", "names:\n  0: a\n  3: pear"])
def test_names_come_from_the_data_sets_yaml(tmp_path, names):
    put(tmp_path / "data.yaml", names)
    assert labelled(tmp_path, desk.yolo()).name(4) == "pear 4"


@pytest.mark.parametrize("visibility", ["2", "0.97"])
def test_poses_are_refused_unless_they_are_said_to_be_polygons(tmp_path, visibility):
    with pytest.raises(bownership.InputError, match=r"keypoints.*`mask_kind=`"):
        labelled(tmp_path, POSE.format(visibility))
    assert labelled(tmp_path, POSE.format("0.97"), mask_kind="polygons").reading.objects == 1


def test_the_yaml_can_say_that_rows_are_poses(tmp_path):
    put(tmp_path / "data.yaml", "kpt_shape: [4, 2]\nnames: [figure]")
    with pytest.raises(bownership.InputError, match="keypoints"):
        labelled(tmp_path, POSE.format(""))
