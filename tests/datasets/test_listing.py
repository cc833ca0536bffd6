"""Data sets as they lie on disk."""

import numpy as np
import pytest

import bownership
from bownership.core.reading import MaskOptions
from bownership.datasets.listing import list_folder
from tests.helpers import accepted
from tests.masks import desk
from tests.masks.desk import put

CITY = "ulm/ulm_000000_000019"
SA1B = {
    "image": desk.coco("a.jpg")["images"][0],
    "annotations": desk.coco(coded=True)["annotations"],
}
VOC_BOXES = "<annotation><object/></annotation>"
# Each has its photo, its mask, and other files that must be taken for neither.
LAYOUTS = {
    "Ultralytics": ("images/train/a.jpg", "labels/train/a.txt", {"data.yaml": "names: [a]"}),
    "Roboflow YOLO": ("valid/images/a.jpg", "valid/labels/a.txt", {}),
    "Roboflow COCO": ("train/a.jpg", "train/_annotations.coco.json", {"README.txt": "0 1"}),
    "Roboflow masks": ("train/a.jpg", "train/a_mask.png", {}),
    "COCO": (
        "val2017/a.jpg",
        "annotations/instances_val2017.json",
        {
            "annotations/captions_val2017.json": desk.coco("a.jpg"),
            "annotations/stuff_val2017.json": desk.coco("a.jpg"),
            "annotations/instances_train2017.json": '{"categories": cut off',
        },
    ),
    "CVAT's COCO": ("images/default/a.jpg", "annotations/instances_default.json", {}),
    "VOC": (
        "JPEGImages/a.jpg",
        "SegmentationObject/a.png",
        {"SegmentationClass/a.png": desk.IDS, "Annotations/a.xml": VOC_BOXES},
    ),
    "VOC classes": (
        "JPEGImages/a.jpg",
        "SegmentationClass/a.png",
        {"Annotations/a.xml": VOC_BOXES},
    ),
    "Cityscapes": (
        f"leftImg8bit/val/{CITY}_leftImg8bit.png",
        f"gtFine/val/{CITY}_gtFine_instanceIds.png",
        {f"gtFine/val/{CITY}_gtFine_{kind}.png": desk.IDS for kind in ("color", "labelIds")},
    ),
    "KITTI": (
        "training/image_2/a.png",
        "training/instance/a.png",
        {f"training/{kind}/a.png": desk.IDS for kind in ("semantic", "semantic_rgb")},
    ),
    "ADE20K": (
        "urban/street/a.jpg",
        "urban/street/a_seg.png",
        {
            "urban/street/a_parts_1.png": desk.IDS,
            "urban/street/a.json": {"annotation": {}},
            "urban/street/a/instance_000_a.png": desk.IDS,
        },
    ),
    "ADE20K challenge": ("images/training/a.jpg", "annotations/training/a.png", {}),
    "SA-1B": ("sa_000000/a.jpg", "sa_000000/a.json", {}),
    "DAVIS": ("JPEGImages/480p/bear/00000.jpg", "Annotations/480p/bear/00000.png", {}),
    "Carvana": ("train/a.jpg", "train_masks/a_mask.png", {}),
    "A data folder with subfolders": ("images/x/y/a.jpg", "masks/x/y/a.png", {}),
}


def build(root, layout):
    photo, mask, others = LAYOUTS[layout]
    content = {".txt": desk.yolo(), ".png": desk.IDS, ".json": desk.coco("a.jpg")}
    for name, other in others.items():
        put(root / name, other)
    put(root / mask, SA1B if layout == "SA-1B" else content[(root / mask).suffix])
    return put(root / photo), root / mask


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_data_set_is_read_from_its_root_or_from_its_photos(tmp_path, layout):
    photo, mask = build(tmp_path / "set", layout)
    for folder in (tmp_path / "set", photo.parent):
        [sample] = list_folder(folder).samples
        assert (sample.photo, sample.mask.path, sample.fault) == (photo, mask, None)
    assert desk.is_desk(sample.read().mask)


@pytest.mark.parametrize("layout", ["Roboflow COCO", "Cityscapes", "DAVIS", "Ultralytics"])
def test_results_mirror_the_folders_and_serve_as_labels(cli, tmp_path, layout):
    photo, _ = build(tmp_path / "set", layout)
    name = (
        photo.relative_to(tmp_path / "set").with_suffix(".json").as_posix().removeprefix("images/")
    )
    assert "Read 1 mask with 4 objects" in cli("label", "set", "-o", "out").out
    result = bownership.load(tmp_path / "out" / name)
    assert result.source.photo == photo
    cli("export", tmp_path / "out" / name, "--to", "ora", "-o", "a.ora")
    bownership.save(accepted(result), tmp_path / "set/annotations" / name)
    assert cli.json("evaluate", "set")["pixel_accuracy"] > 0.99
    assert "Read 1 mask" in cli("train", "set", "-o", "a.npz", "--steps", 1, "--jobs", 1).out


@pytest.mark.parametrize("photos", ["leftImg8bit", "leftImg8bit/val", "leftImg8bit/val/ulm"])
@pytest.mark.parametrize("masks", ["gtFine", "gtFine/val", "gtFine/val/ulm"])
def test_a_named_folder_of_masks_may_start_at_any_level(tmp_path, photos, masks):
    _, mask = build(tmp_path, "Cityscapes")
    [sample] = list_folder(tmp_path / photos, tmp_path / masks).samples
    assert sample.mask and sample.mask.path == mask


@pytest.mark.parametrize("ending", [".txt", ".TXT"])
def test_yolos_background_images_have_no_objects_and_are_not_segmented(cli, tmp_path, ending):
    _, labels = build(tmp_path, "Ultralytics")
    labels.rename(labels.with_suffix(ending))
    put(tmp_path / f"labels/train/b{ending}", "")
    for name in "bc":
        put(tmp_path / f"images/train/{name}.jpg")
    assert "Read 3 masks with 4 objects" in cli("label", ".", "-o", "out").out
    assert not list(tmp_path.rglob("*.mask.png"))
    cli("export", "out/train/c.json", "--to", "depth", "-o", "c.png")


def test_a_run_names_what_it_segmented_and_passed_over(cli, tmp_path):
    build(tmp_path, "VOC")
    put(tmp_path / "JPEGImages/b.jpg")
    put(tmp_path / "JPEGImages/c.CR2", "raw")
    for _ in range(2):  # its own output is no input
        shown = cli("label", ".", "-o", "out", "--overlay", "drawn").out
        assert (
            "No mask was found for 1 photo, which bownership segments: JPEGImages/b.jpg." in shown
        )
        assert "Passed over 3: Annotations/, SegmentationClass/, JPEGImages/c.CR2." in shown


def test_earlier_outputs_are_no_photos(cli, tmp_path):
    put(tmp_path / "a.jpg")
    cli("segment", ".", "-o", "made")
    cli("label", ".", "-o", "out", "--overlay", "drawn")
    assert [sample.name for sample in list_folder(tmp_path).samples] == ["a"]


@pytest.mark.parametrize("other", ["a.png", "a_mask.jpg"])
def test_a_photo_is_never_taken_for_a_mask(cli, tmp_path, other):
    put(tmp_path / "set/a.jpg")
    put(tmp_path / "set" / other)
    assert f"set/{other}: " in cli.fails("label", "set", "-o", "out")


def test_masks_can_be_ignored(tmp_path):
    build(tmp_path, "Roboflow COCO")
    put(tmp_path / "train/a_mask.jpg")
    samples = list_folder(tmp_path, options=MaskOptions(mask_kind="none")).samples
    assert [(s.name, s.mask) for s in samples] == [("train/a", None), ("train/a_mask", None)]


@pytest.mark.parametrize(("photo", "names"), [("00003", ["00000", "00005"]), ("3", ["0", "1"])])
def test_other_frames_masks_are_no_sam_folder(tmp_path, photo, names):
    for name, mask in zip(names, desk.STACK[2:], strict=True):
        put(tmp_path / f"masks/{name}.png", mask)
    photo = put(tmp_path / f"{photo}.jpg")
    with pytest.raises(bownership.InputError, match=r"has no mask for .*`mask_kind=` to stack"):
        bownership.label(photo, tmp_path / "masks")
    assert bownership.label(photo, tmp_path / "masks", mask_kind="stack").reading.objects == 2


@pytest.mark.parametrize("masks", ["all", "all.json"])
def test_one_mask_is_not_given_to_two_photos(tmp_path, masks):
    for name in "xy":
        put(tmp_path / f"photos/{name}/a.jpg")
    put(tmp_path / "all/a.png", desk.IDS)
    put(tmp_path / "all.json", desk.coco("a.jpg"))
    samples = list_folder(tmp_path / "photos", tmp_path / masks).samples
    assert ["does not say which" in sample.fault for sample in samples] == [True, True]


@pytest.mark.parametrize("meant", "xy")
def test_a_path_in_a_coco_file_picks_among_photos_of_one_name(tmp_path, meant):
    for name in "xy":
        put(tmp_path / f"{name}/a.jpg")
    put(tmp_path / "all.json", desk.coco(f"{meant}/a.jpg"))
    assert [s.name for s in list_folder(tmp_path).samples if s.mask] == [f"{meant}/a"]


def test_two_files_that_both_describe_a_photo_need_a_choice(tmp_path):
    put(tmp_path / "a.jpg")
    for name in ("old", "new"):
        put(tmp_path / f"{name}.json", desk.coco("a.jpg"))
    assert "choose one with `masks=`" in list_folder(tmp_path).samples[0].fault


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("masks/a.exr", "float", "OpenEXR"),
        ("labels/a.txt", "0 0.5 0.5 0.1 0.1", "only boxes"),
        ("_annotations.coco.json", '{"categories": [', "damaged"),
    ],
)
def test_a_mask_that_cannot_be_used_fails_and_is_not_replaced(cli, tmp_path, name, content, cause):
    put(tmp_path / "images/a.jpg")
    put(tmp_path / name, content)
    assert cause in cli.fails("label", ".", "-o", "out")


def test_a_link_back_up_the_tree_is_not_followed(tmp_path):
    put(tmp_path / "x/a.jpg")
    (tmp_path / "x/up").symlink_to(tmp_path)
    assert [sample.name for sample in list_folder(tmp_path).samples] == ["x/a"]


def test_labels_keep_the_options_that_they_were_made_with(cli, tmp_path):
    part = np.zeros_like(desk.STACK[0])
    part[60:120, 50:90] = True
    for number, mask in enumerate([*desk.STACK, part], 1):
        put(tmp_path / f"set/masks/a/{number}.png", mask)
    result = bownership.label(put(tmp_path / "set/a.jpg"), tmp_path / "set/masks", parts=True)
    bownership.save(accepted(result), tmp_path / "set/annotations/a.json")
    assert bownership.load(tmp_path / "set/annotations/a.json").reading == result.reading
    assert cli.json("evaluate", "set")["read"][0].startswith("Read 1 mask with 5 objects")
    cli("export", "set/annotations/a.json", "--to", "map", "-o", "a.png")


@pytest.mark.parametrize("ending", [".pfm", ".exr"])
def test_depth_is_read_from_pfm_and_exr_is_named(cli, tmp_path, ending):
    build(tmp_path, "A data folder with subfolders")
    depth = (9 - desk.IDS[::-1]).astype("<f4")  # its rows run from the bottom
    put(tmp_path / f"depth/x/y/a{ending}", "").write_bytes(b"Pf\n320 240\n-1.0\n" + depth.tobytes())
    if ending == ".exr":
        assert "OpenEXR" in cli.fails("import", "depth", ".", "-o", "out")
    else:
        cli("import", "depth", ".", "-o", "out")
        assert cli.json("evaluate", "out")["pixel_accuracy"] > 0.9


def test_photos_in_one_folder_may_be_shared_out_among_files(tmp_path):
    files = [tmp_path / "val" / name for name in ("val.json", "instances.json", "more.json")]
    for name, file in zip(("a.jpg", "b.jpg", "c.jpg"), files, strict=True):
        put(file.with_name(name))
        put(file, desk.coco(name))
    put(tmp_path / "val/d.jpg")
    put(tmp_path / "annotations/instances_train.json", desk.coco("d.jpg"))
    masks = [sample.mask for sample in list_folder(tmp_path).samples]
    assert [mask and mask.path for mask in masks] == [*files, None]


@pytest.mark.parametrize(("to", "name"), [("coco", "instances.json"), ("cvat", "train.xml")])
def test_an_export_in_the_data_set_is_read_only_once_its_source_has_gone(cli, tmp_path, to, name):
    photo, source = build(tmp_path, "Roboflow COCO")
    cli("label", "train", "-o", "train/out")
    for each, output in {to: name, "order": "order.json"}.items():
        cli("export", "train/out", "--to", each, "-o", photo.with_name(output))
    cli("export", "train/out", "--to", "coco", "-o", "train.json")  # outside the data set
    for expected in (source, photo.with_name(name)):
        [sample] = list_folder(photo.parent).samples
        assert (sample.mask.path, sample.fault) == (expected, None)
        expected.unlink()
    assert list_folder(photo.parent).samples[0].mask is None


def test_an_export_may_take_the_place_of_cocos_instances(cli, tmp_path):
    _, source = build(tmp_path / "set", "COCO")
    cli("label", "set", "-o", "out")
    cli("export", "out", "--to", "coco", "-o", "ordered.json")
    (tmp_path / "ordered.json").replace(source)
    assert list_folder(tmp_path / "set").samples[0].mask.path == source
