import os
import shutil
import subprocess
import sys

import pytest

import bownership
from tests.helpers import MASK, PHOTO, claims, pixels
from tests.masks import desk


def test_the_demo_is_enough_to_train_and_evaluate(cli, tmp_path):
    assert "saucer 3 is in front of table 2" in cli("demo").out
    assert pixels(tmp_path / "bownership-demo/coffee.overlay.png").shape[1] == 960
    cli("train", "bownership-demo", "-o", "mine.npz", "--kind", "paper")
    assert "outdoor" in cli("evaluate", "bownership-demo", "--model", "mine.npz").out
    cli("demo")


def test_label_writes_a_result_and_an_overlay(cli, tmp_path):
    done = cli("label", PHOTO, "--mask", MASK, "--overlay", "a.jpg", "--explain")
    assert done.out.startswith("6 regions, ")
    result = bownership.load(tmp_path / "coffee.ownership.json")
    assert (3, 2) in claims(result)
    assert result.junctions
    assert pixels(tmp_path / "a.jpg").shape[1] == 960


def test_a_photo_alone_is_segmented_and_its_mask_saved(cli, tmp_path):
    cli("label", PHOTO, "-o", "out/a.json")
    assert claims(bownership.label(PHOTO, tmp_path / "out/a.mask.png")) == claims(
        bownership.load(tmp_path / "out/a.json")
    )
    cli("label", PHOTO, "-o", "out/a.json")
    shutil.copy(MASK, tmp_path / "out/a.mask.png")
    assert "--force" in cli.fails("label", PHOTO, "-o", "out/a.json")


@pytest.mark.parametrize("which", ["photo.jpg", "mask.png"])
@pytest.mark.parametrize(
    ("keep", "cause"), [(None, "no such file"), (0, "empty"), (5, "cut off"), (900, "cut off")]
)
def test_a_bad_file_gets_one_line_and_spoils_no_output(cli, tmp_path, which, keep, cause):
    for name, source in (("photo.jpg", PHOTO), ("mask.png", MASK)):
        if name != which or keep is not None:
            (tmp_path / name).write_bytes(source.read_bytes()[: keep if name == which else None])
    cli("label", "--mask", MASK, "-o", "out.json")
    earlier = (tmp_path / "out.json").read_text()
    line = cli.fails("label", "photo.jpg", "--mask", "mask.png", "-o", "out.json")
    assert line.startswith(f"error: {which}: ")
    assert cause in line
    assert (tmp_path / "out.json").read_text() == earlier


def test_a_mask_that_does_not_fit_names_both_files(cli):
    line = cli.fails("label", PHOTO, "--mask", MASK.with_stem("camera"))
    assert all(part in line for part in ("camera.png", "coffee.jpg", "512 x 512", "600 x 400"))


def test_a_swap_names_the_file_once(cli):
    line = cli.fails("label", MASK, "--mask", PHOTO)
    assert ("swapped" in line, line.count("coffee.jpg")) == (True, 1)


def test_an_output_that_cannot_be_written_gets_one_line(cli, folder):
    assert "cannot be written" in cli.fails("label", "--mask", MASK, "-o", PHOTO / "a.json")
    assert "cannot be written" in cli.fails("train", folder, "-o", folder)


def test_an_output_keeps_its_link_and_its_permissions(cli, tmp_path):
    (tmp_path / "real.json").touch(0o600)
    (tmp_path / "link.json").symlink_to("real.json")
    cli("label", "--mask", MASK, "-o", "link.json")
    assert bownership.load(tmp_path / "real.json").borders
    assert (tmp_path / "real.json").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(cli, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        cli("label", "--mask", MASK, "-o", "pipe")
        assert pipe.read(20).startswith(b'{\n"version":1')


def run_and_list_imports(arguments, cwd, blocked=()):
    code = f"""
import sys
sys.modules.update(dict.fromkeys({blocked!r}))
from bownership.cli import main
try:
    main({list(map(str, arguments))!r})
finally:
    print(*sys.modules)
"""
    return subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)


def test_commands_import_only_what_they_need(tmp_path):
    helped = run_and_list_imports(["--help"], tmp_path)
    assert "Say which region" in helped.stdout
    assert not {"numpy", "PIL", "rich"} & set(helped.stdout.split())
    labelled = run_and_list_imports(["label", PHOTO, "--mask", MASK], tmp_path)
    assert labelled.returncode == 0
    heavy = {
        "skimage",
        "networkx",
        "torch",
        "h5py",
        "jinja2",
        "matplotlib",
        "scipy.ndimage",
        "scipy.optimize",
        "scipy.spatial",
    }
    assert not heavy & set(labelled.stdout.split())
    export = ["export", "coffee.ownership.json", "--to", "pairs", "-o", "a.csv"]
    exported = run_and_list_imports(export, tmp_path)
    assert exported.returncode == 0
    assert not {*heavy, "scipy.sparse"} & set(exported.stdout.split())


@pytest.mark.parametrize(
    ("option", "extra"), [(["--model", "deep"], "deep"), (["--scheduler", "a"], "dask")]
)
def test_a_missing_extra_gives_the_install_command(folder, option, extra):
    done = run_and_list_imports(
        ["label", folder, "-o", "out", *option], folder, ("torch", "distributed")
    )
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert f"pip install '.[{extra}]'" in line


def test_label_says_what_it_read_and_records_it(cli, tmp_path):
    document = desk.coco()
    document["annotations"].append({"id": 9, "image_id": 1, "bbox": [1, 1, 9, 9]})
    files = desk.put(tmp_path / "desk.jpg"), "--mask", desk.put(tmp_path / "a.json", document)
    line = cli("label", *files).out.splitlines()[1]
    assert (
        line == "Read COCO instances with 4 objects. Repaired: overlaps (3). Left out: boxes (1)."
    )
    assert str(bownership.load("desk.ownership.json").reading) == line
    assert "for want of a mask" in cli("label", files[0]).out
    assert "--mask-kind must be one of ids," in cli.fails("label", *files, "--mask-kind", "id")
