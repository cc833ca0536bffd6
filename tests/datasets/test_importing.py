import json
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership.core.truth_map import labelling_from_map
from tests.helpers import MASK, PHOTO, pixels
from tests.masks import encodings


def pairs_in(folder, name):
    found = labelling_from_map(
        pixels(folder / f"truth/{name}-1.png"), pixels(folder / f"masks/{name}.png")
    )
    return set(zip(found.front.tolist(), found.back.tolist(), strict=True))


def test_berkeleys_own_files_give_the_same_data_folder(cli, data, tmp_path):
    (tmp_path / "download").mkdir()
    subprocess.run(
        ["tar", "xzf", data / "berkeley/as-distributed.tar.gz", "-C", tmp_path / "download"],
        check=True,
    )
    done = cli("import", "berkeley", "download", data / "berkeley/test/images", "-o", "imported")
    assert "Imported 50 images" in done.out
    ours, theirs = (
        bownership.evaluate(f, "paper") for f in (tmp_path / "imported", data / "berkeley/test")
    )
    assert (ours["pixels"], ours["pixel_accuracy"]) == (theirs["pixels"], theirs["pixel_accuracy"])


def test_a_cut_off_fg_file_is_named_and_nothing_is_replaced(cli, tmp_path):
    user = tmp_path / "in" / "color" / "7"
    user.mkdir(parents=True)
    shutil.copy(PHOTO, tmp_path / "in" / "1.jpg")
    encodings.berkeley_labels(user, "1")
    content = (user / "1-100.fg").read_bytes()
    (user / "1-100.fg").write_bytes(content[:-4])
    assert "1-100.fg: is damaged, cut off" in cli.fails("import", "berkeley", "in", "-o", "out")
    (user / "1-100.fg").write_bytes(content)
    cli("import", "berkeley", "in", "-o", "out")
    assert pairs_in(tmp_path / "out", 1) == {(2, 1)}
    (tmp_path / "out/masks/1.png").write_text("mine")
    assert "--force" in cli.fails("import", "berkeley", "in", "-o", "out")


@pytest.mark.parametrize("density", [1, 0.05])
@pytest.mark.parametrize("kind", ["depth", "disparity"])
def test_jumps_in_depth_are_occlusions_and_slopes_are_not(cli, tmp_path, kind, density):
    mask = np.ones((300, 400), np.uint8)
    mask[150:], mask[40:110, 100:300] = 2, 3
    depth = np.where(mask == 3, 2, 20 * np.exp(-np.arange(300)[:, None] / 150))
    known = np.random.default_rng(0).random(mask.shape) < density
    for part in ("masks", kind):
        (tmp_path / "in" / part).mkdir(parents=True)
    Image.fromarray(mask).save(tmp_path / "in/masks/a.png")
    np.save(tmp_path / "in" / kind / "a.npy", (depth if kind == "depth" else 1 / depth) * known)
    cli("import", "depth", "in", "-o", "out")
    assert pairs_in(tmp_path / "out", "a") == {(3, 1)}


def test_owners_from_depth_agree_with_nyus(cli, data, tmp_path):
    source = data / "nyu/train"
    cli("import", "depth", source, "--mask", source / "masks", "-o", "out")
    same = opposite = labelled = 0
    for path in (tmp_path / "out/truth").iterdir():
        if (source / "truth" / path.name).exists():
            ours, theirs = pixels(path), pixels(source / "truth" / path.name)
            same += np.sum((theirs == 255) & (ours == 255))
            opposite += np.sum((theirs == 255) & (ours == 128))
            labelled += np.sum(theirs == 255)
    print(same / (same + opposite), same / labelled)
    assert same / (same + opposite) > 0.98
    assert same / labelled > 0.6


def test_instaorders_own_files_are_matched_by_image_id(cli, tmp_path):
    encodings.instances(tmp_path / "instances.json", pixels(MASK))
    orders = [{"order": "1<0"}, {"order": "1<2 & 2<1"}]
    record = {"image_id": 5, "instance_ids": ["2", "3", "5"], "occlusion": orders, "depth": []}
    (tmp_path / "order.json").write_text(json.dumps({"annotations": [record]}))
    cli("import", "instaorder", "instances.json", "order.json", PHOTO.parent, "-o", "out")
    assert pairs_in(tmp_path / "out", "coffee") == {(3, 2)}
