import shutil
import signal
import subprocess

import pytest
from PIL import Image

import bownership
from bownership.files.reading import read_json
from tests.helpers import COMMAND, MASK, PHOTO, contents, pixels, wait_until
from tests.masks import encodings


def test_a_bad_file_is_listed_and_the_rest_go_on(cli, folder, tmp_path):
    (folder / "images/camera.jpg").write_bytes(b"not a photo")
    done = cli("label", folder, "-o", "out", "--overlay", "pictures", code=1)
    [line] = done.err.splitlines()
    assert "camera.jpg: is not an image" in line
    assert sorted(contents(tmp_path / "out")) == ["astronaut.json", "coffee.json"]
    assert len(contents(tmp_path / "pictures")) == 2


def test_only_what_has_changed_is_redone(folder, tmp_path):
    def run(model="fast"):
        report = bownership.label_folder(folder, tmp_path / "out", model)
        return report.done, report.current

    assert [run(), run()] == [(3, 0), (0, 3)]
    Image.fromarray(pixels(MASK) + 1).save(folder / "masks/coffee.png")
    assert run() == (1, 2)
    Image.fromarray(255 - pixels(PHOTO)).save(folder / "images/coffee.jpg")
    (tmp_path / "out/camera.json").unlink()
    assert [run(), run("paper")] == [(2, 1), (3, 0)]
    folder = folder.rename(tmp_path / "moved")
    assert run("paper") == (3, 0)


def test_a_coco_file_is_parsed_once(folder, tmp_path, monkeypatch):
    parsed = []
    monkeypatch.setattr(
        "bownership.masks.format.read_json", lambda path: parsed.append(path) or read_json(path)
    )
    encodings.instances(tmp_path / "coco.json", pixels(MASK))
    report = bownership.label_folder(folder, tmp_path / "out", masks=tmp_path / "coco.json", jobs=1)
    assert (report.done, len(report.failures), len(parsed)) == (1, 2, 1)
    assert bownership.load(tmp_path / "out/coffee.json").names[5] == "thing"


def test_photos_without_masks_are_segmented(cli, folder, tmp_path):
    for part in ("masks", "annotations"):
        shutil.rmtree(folder / part)
    cli("label", folder / "images", "-o", "out")
    cli("segment", folder, "-o", folder / "masks")
    assert (pixels(tmp_path / "out/coffee.mask.png") == pixels(folder / "masks/coffee.png")).all()
    assert "3 up to date" in cli("segment", folder, "-o", folder / "masks").out
    assert "Segmented 3" in cli("segment", folder, "-o", folder / "masks", "--regions", 4).out


def test_segment_keeps_masks_that_it_did_not_make(cli, folder):
    assert "3 failed" in cli("segment", folder, "-o", folder / "masks", code=1).out
    assert (folder / "masks/coffee.png").read_bytes() == MASK.read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes(many, stop):
    output = many / stop.name
    command = [*COMMAND, "label", many, "-o", output, "--jobs", "2"]

    def listen():  # a shell's background jobs ignore Ctrl-C, and pass that on
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=listen) as process:
        wait_until(lambda: len(list(output.glob("*.json"))) > 5)
        process.send_signal(stop)
        assert (
            b"Traceback" not in process.communicate(timeout=60)[1]
        )  # returns when the workers end
    assert process.returncode
    (output / ".3.json.0123abcd.partial").write_text("left by a kill")
    resumed = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (resumed.stderr, "up to date" in resumed.stdout) == ("", True)
    assert contents(output) == contents(many / "calm")
