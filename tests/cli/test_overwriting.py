"""Every command that writes, against every kind of file that must be kept."""

import io
import json
import re
import shutil
from functools import partial

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from typer.main import get_command

import bownership
from bownership.cli import app
from bownership.exports.table import EXPORTS
from bownership.files.seal import read_seal
from bownership.search.indexing import build_index
from tests.helpers import MASK, PHOTO, ROOT, SAMPLES, accepted, layered_scene, pixels
from tests.masks import encodings

OUT = "{out}"
ONE = ("samples/images/coffee.jpg", "--mask", "samples/masks/coffee.png")
ALONE = "alone/images/coffee.jpg"

# A command line with OUT for what the user names, that name, and the file that it then writes.
WRITERS = {
    "demo": (["demo", "-o", OUT], "d", "d/coffee.ownership.json"),
    "demo overlay": (["demo", "-o", OUT], "d", "d/coffee.overlay.png"),
    "demo copies": (["demo", "-o", OUT], "d", "d/masks/camera.png"),
    "label": (["label", *ONE, "-o", OUT], "a.json", None),
    "label mask": (["label", ALONE, "-o", OUT], "a.json", "a.mask.png"),
    **{
        f"label overlay {ending}": (["label", *ONE, "--overlay", OUT], f"a.{ending}", None)
        for ending in ("png", "jpg", "tif", "webp")
    },
    "label folder": (["label", "alone", "-o", OUT], "d", "d/coffee.json"),
    "label overlays": (
        ["label", "alone", "-o", "r", "--overlay", OUT],
        "d",
        "d/coffee.overlay.jpg",
    ),
    **{
        f"export {to} {ending}": (["export", "r.json", "--to", to, "-o", OUT], f"a{ending}", None)
        for to, export in EXPORTS.items()
        for ending in export.kind.endings
        if to != "layers"  # its files are named for their regions, and test_layers.py has them
    },
    **{
        f"edges {ending}": (["edges", ALONE, "-o", OUT], f"a.{ending}", None)
        for ending in ("npz", "h5", "mat")
    },
    "edges overlay": (["edges", ALONE, "--overlay", OUT], "a.png", None),
    "edges folder": (["edges", "alone", "-o", OUT], "d", "d/coffee.npz"),
    "edges overlays": (["edges", "alone", "-o", "r", "--overlay", OUT], "d", "d/coffee.edges.jpg"),
    "segment": (["segment", ALONE, "-o", OUT], "a.png", None),
    "segment plot": (
        ["segment", ALONE, "-o", "m.png", "--method", "redundancy", "--plot", OUT],
        "a.svg",
        None,
    ),
    "segment folder": (["segment", "alone", "-o", OUT], "d", "d/coffee.png"),
    "train": (["train", "alone", "--steps", "1", "-o", OUT], "a.npz", None),
    "evaluate report": (["evaluate", "alone", "--report", OUT], "d", "d/index.html"),
    "evaluate plot": (["evaluate", "alone", "--degrade"], "", "degrade.svg"),
    "index": (["index", "alone", "-o", OUT], "a.index", None),
    "search": (["search", "i.index", ALONE, "--sheet", OUT], "a.png", None),
    "train-similarity": (["train-similarity", "classes", "--jobs", "1", "-o", OUT], "a.npz", None),
    "quality map": (["quality", "map", "classes", "--jobs", "1", "-o", OUT], "d", "d/index.html"),
    "import berkeley": (["import", "berkeley", "fg", "-o", OUT], "d", "d/truth/1-1.png"),
    "import doc": (["import", "doc", "doc", "-o", OUT], "d", "d/truth/coffee-1.png"),
    "import depth": (["import", "depth", "alone", "-o", OUT], "d", "d/masks/coffee.png"),
    "import instaorder": (
        ["import", "instaorder", "o.json", "alone", "-o", OUT],
        "d",
        "d/images/coffee.jpg",
    ),
}
READ_ONLY = {"quality compare"}
SAVES_IN_PLACE = {"annotate"}  # tests/annotate has its cases
LABELS = (SAMPLES / "annotations/coffee.json").read_bytes()
PRECIOUS = {
    "a photo": PHOTO.read_bytes(),
    "a drawn mask": MASK.read_bytes(),
    "an annotation": LABELS,
    "an annotation with a stray comma": LABELS.replace(b"}\n]", b"},\n]"),
    "typed owners": b"image,region_a,region_b,owner\ncoffee,2,3,3\n",
    "LabelMe's shapes": b'{"shapes": []}',
    "someone's page": b"<!doctype html><title>Mine</title>",
    "noise": np.random.default_rng(0).bytes(500),
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """What the commands above read, made as small as it can be."""
    root = tmp_path_factory.mktemp("inputs")
    shutil.copytree(SAMPLES, root / "samples")
    for part in ("alone/images", "alone/masks", "alone/depth", "classes/a", "classes/b", "fg/7"):
        (root / part).mkdir(parents=True)
    mask = pixels(MASK)[::4, ::4]
    Image.fromarray(pixels(PHOTO)[::4, ::4]).save(root / ALONE)
    Image.fromarray(mask).save(root / "alone/masks/coffee.png")
    np.save(root / "alone/depth/coffee.npy", 10.0 - mask)
    (root / "alone/owners.csv").write_bytes(PRECIOUS["typed owners"])
    for number in range(8):
        photo = Image.fromarray(layered_scene(number, (30, 30))[0])
        photo.save(root / "classes" / "ab"[number % 2] / f"{number // 2}.png")
    shutil.copy(PHOTO, root / "fg/1.jpg")
    encodings.berkeley_labels(root / "fg/7", "1")
    shutil.copytree(root / "alone/images", root / "doc")
    bownership.export(bownership.label(root / ALONE, mask), "orientation", root / "doc/coffee.h5")
    record = {"image_id": 0, "file_name": "coffee.jpg", "instance_ids": [2, 3]}
    orders = {"annotations": [record | {"occlusion": [{"order": "1<0"}]}]}
    (root / "o.json").write_text(json.dumps(orders))
    bownership.save(bownership.label(root / ALONE, root / "alone/masks"), root / "r.json")
    build_index(root / "classes", root / "i.index", "learned", jobs=1)
    return root


@pytest.fixture
def work(inputs, tmp_path, cli):
    return shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)


def command_line(name, out=None):
    arguments, named, _ = WRITERS[name]
    return [str(out or named) if argument == OUT else argument for argument in arguments]


def assert_refused(cli, arguments, file, cause="--force"):
    before = file.read_bytes()
    [line] = cli(*arguments, code=1).err.splitlines()
    assert file.name in line
    assert cause in line
    assert file.read_bytes() == before


def test_every_command_is_in_the_table():
    def names(command, path):
        below = getattr(command, "commands", None)
        return (
            {n for k, c in below.items() for n in names(c, [*path, k])}
            if below
            else {" ".join(path)}
        )

    tried = {" ".join(line[:count]) for line, _, _ in WRITERS.values() for count in (1, 2)}
    assert names(get_command(app), []) - tried == READ_ONLY | SAVES_IN_PLACE


def test_only_the_guard_writes_files():
    writes = r"\.write_(text|bytes)\(|open\([^)]*\"[wxa]\+?b?\"|shutil|write_atomically"
    found = {
        p.name for p in (ROOT / "bownership").rglob("*.py") if re.search(writes, p.read_text())
    }
    assert found == {"atomic.py", "outputs.py"}


@pytest.mark.parametrize("name", WRITERS)
def test_a_command_replaces_its_own_output_and_nothing_else(name, cli, work):
    arguments, file = command_line(name), work / (WRITERS[name][2] or WRITERS[name][1])
    cli(*arguments)
    cli(*arguments)
    ours = file.read_bytes()
    bownership.export("r.json", "svg" if "svg" not in name else "csv", work / "other")
    precious = {**PRECIOUS, "another kind of output": (work / "other").read_bytes()}
    if file.suffix == ".png" and read_seal(file) is None:  # masks are known by their pixels
        precious["an edited one"] = edited_pixel(file)
    elif read_seal(file):
        precious["an edited one"] = ours[:150] + bytes([ours[150] ^ 1]) + ours[151:]
    for content in set(precious.values()) - {ours}:
        file.write_bytes(content)
        assert_refused(cli, arguments, file)
    cli(*arguments, "--force")
    assert file.read_bytes() not in set(precious.values()) - {ours}


def edited_pixel(path):
    """With its text kept, as an image editor keeps it."""
    packed, notes = io.BytesIO(), PngInfo()
    with Image.open(path) as image:
        for key, text in image.text.items():
            notes.add_text(key, text)
        image.putpixel((0, 0), image.getpixel((0, 0)) ^ 1)
        image.save(packed, "PNG", pnginfo=notes)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("label", "samples/masks/coffee.png"),
        ("label overlay png", "samples/masks/coffee.png"),
        ("label overlay jpg", "samples/images/coffee.jpg"),
        ("export order .json", "r.json"),
        ("export map .png", "alone/masks/coffee.png"),
        ("segment", ALONE),
        ("edges overlay", ALONE),
        ("train", "alone/owners.csv"),
        ("index", ALONE),
        ("search", "classes/a/0.png"),
        ("train-similarity", "classes/a/0.png"),
    ],
)
@pytest.mark.parametrize("by_link", [False, True])
def test_not_even_force_replaces_an_input(name, file, by_link, cli, work):
    output = work / file
    if by_link:
        (output := work / f"link{output.suffix}").symlink_to(work / file)
    assert_refused(cli, [*command_line(name, output), "--force"], output, "is an input")


@pytest.mark.parametrize(
    ("line", "file"),
    [
        (
            f"label {ALONE} --mask alone/masks --overlay alone/masks/coffee.png",
            "alone/masks/coffee.png",
        ),
        (f"label {ALONE} --mask alone/masks -o alone/masks/coffee.png", "alone/masks/coffee.png"),
        ("segment classes/a -o classes/a", "classes/a/0.png"),
        ("import depth alone -o alone", "alone/masks/coffee.png"),
        ("train alone --start a.npz -o a.npz", "a.npz"),
        (f"label {ALONE} --model a.npz -o a.npz", "a.npz"),
        (f"label {PHOTO} --mask pan.json --overlay pan/coffee.png", "pan/coffee.png"),
        (f"label {PHOTO} --mask sam --overlay sam/2.png", "sam/2.png"),
    ],
)
def test_inputs_that_are_not_named_outright_are_kept_too(line, file, cli, work):
    bownership.save_model(bownership.load_model("paper"), work / "a.npz")
    encodings.panoptic(work / "pan.json", pixels(MASK))
    encodings.sam_folder(work / "sam", pixels(MASK))
    assert_refused(cli, [*line.split(), "--force"], work / file, "is an input")


@pytest.mark.parametrize(
    ("place", "labels"),
    [
        ("annotations/coffee.json", "ownership"),
        ("truth/coffee-1.png", "map"),
        ("owners.csv", "csv"),
    ],
)
@pytest.mark.parametrize("source", ["alone", ALONE])
def test_a_made_mask_is_kept_once_it_has_labels(place, labels, source, cli, work):
    (work / "alone/owners.csv").unlink()
    mask = work / "alone/masks/coffee.png"
    arguments = ["segment", source, "-o", mask if source == ALONE else mask.parent]
    cli(*arguments, "--force")
    cli(*arguments, "--regions", 9)
    result = accepted(bownership.label(ALONE, mask))
    write = bownership.save if labels == "ownership" else partial(export_as, labels)
    write(result, work / "alone" / place)
    cli(*arguments, "--regions", 9)
    assert_refused(
        cli, [*arguments, "--regions", 30], mask, f"{place}; choose another output, or use --force"
    )
    cli(*arguments, "--regions", 30, "--force")
    assert pixels(mask).max() == 30


def export_as(to, result, path):
    bownership.export(result, to, path)


def test_an_export_of_labels_is_updated_but_not_replaced_by_predictions(cli, work):
    for name in ("coffee", "camera"):
        cli("export", f"samples/annotations/{name}.json", "--to", "csv", "-o", "a.csv")
    assert_refused(cli, command_line("export csv .csv"), work / "a.csv", "a person's labels")


def test_the_check_comes_before_the_work_and_again_before_the_write(cli, work, monkeypatch):
    def someone_writes(*arguments):
        (work / "a.npz").write_text("mine")
        return bownership.load_model("paper")

    monkeypatch.setattr("bownership.pipeline.train.train_on", someone_writes)
    assert "--force" in cli.fails(*command_line("train"))
    monkeypatch.setattr("bownership.pipeline.train.train_on", None)
    assert_refused(cli, command_line("train"), work / "a.npz")


def test_what_the_last_release_wrote_is_still_known_as_ours(cli, tmp_path):
    shutil.copytree(ROOT / "tests/released/0.1.0", tmp_path, dirs_exist_ok=True)
    result = tmp_path / "results/coffee.json"
    before = result.read_bytes()
    assert "Labelled 3" in cli("label", ".", "-o", "results").out
    assert "Segmented 3" in cli("segment", "images", "-o", "segmented").out
    cli("train", ".", "-o", "models/fast.npz", "--steps", 1)
    result.write_bytes(before.replace(b'"owner"', b'"note":"check this","owner"', 1))
    assert_refused(cli, ["label", ".", "-o", "results"], result)
