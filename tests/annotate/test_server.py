import json
import mimetypes
import os
import shutil
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from starlette.responses import FileResponse

import bownership
from bownership.annotate.draft import Marks
from bownership.annotate.secret import folder_token, launcher
from bownership.annotate.server import build_app
from bownership.annotate.workspace import ConflictError, Workspace
from tests.helpers import MASK, PHOTO, claims, pixels, typed

COFFEE = 2


def ask(server, path, body=None, token=None, **headers):
    path += f"{'&' if '?' in path else '?'}token={server.token if token is None else token}"
    with closing(HTTPConnection(server.address.split("/")[2])) as connection:
        connection.request(
            "GET" if body is None else "PUT", path, body and json.dumps(body), headers
        )
        response = connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if content.startswith(b"{") else content


def flipped(image, border=0):
    status, side = list(image["status"]), list(image["side"])
    status[border], side[border] = "corrected", 1 - side[border]
    return {"status": status, "side": side}


def test_an_acknowledged_change_survives_a_kill_and_work_resumes_there(serve, fresh):
    server = serve(fresh)
    image = ask(server, f"/api/images/{COFFEE}")[1]
    assert (
        ask(server, f"/api/images/{COFFEE}", {**flipped(image), "revision": image["revision"]})[0]
        == 200
    )
    server.kill()
    server = serve(fresh)
    listing = ask(server, "/api/folder?wait")[1]
    assert (listing["last"], listing["progress"]) == (COFFEE, ["new", "new", "started"])
    again = ask(server, f"/api/images/{COFFEE}")[1]
    assert (again["status"][0], again["side"][0]) == ("corrected", 1 - image["side"][0])


def test_other_sites_bad_requests_and_outside_files_are_refused(serve, fresh, tmp_path):
    (fresh / "images/camera.jpg").unlink()
    (fresh / "images/camera.jpg").symlink_to(
        shutil.copy(PHOTO.with_stem("camera"), tmp_path / "private.jpg")
    )
    server = serve(fresh)
    image = ask(server, "/api/images/0")[1]
    change = {**flipped(image), "revision": image["revision"]}
    assert ask(server, "/api/folder", Host="elsewhere.test")[0] == 403
    assert ask(server, "/api/images/0", change, Origin="http://elsewhere.test")[0] == 403
    assert ask(server, "/api/images/0/photo", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    for path in ("/../server.py", "/%2e%2e/server.py", "/api/images/3"):
        assert ask(server, path)[0] == 404
    assert ask(server, "/api/images/1/photo")[0] == 422
    for body in (
        [1],
        {**change, "side": [0]},
        {**change, "scene": "moon"},
        {**change, "status": 3},
    ):
        assert ask(server, "/api/images/0", body)[0] == 422
    assert not list((fresh / "annotations").glob("*.json"))


def test_labels_of_a_changed_mask_are_kept_aside_and_never_attached(fresh):
    workspace = Workspace(fresh, bownership.load_model())
    image = workspace.open(COFFEE)
    revision = workspace.change(COFFEE, image["revision"], Marks(**flipped(image)))["revision"]
    before = (fresh / "annotations/coffee.json").read_bytes()
    Image.fromarray(pixels(MASK)[:, ::-1]).save(fresh / "masks/coffee.png")
    with pytest.raises(ConflictError, match="mask has changed"):
        workspace.change(COFFEE, revision, Marks(**flipped(image, 1)))
    image = workspace.open(COFFEE)
    assert "has changed since" in image["problem"]
    assert set(image["status"]) == {"predicted"}
    with pytest.raises(bownership.InputError):
        workspace.change(COFFEE, image["revision"], Marks(**flipped(image)))
    workspace.set_aside(COFFEE, image["revision"])
    assert (fresh / "annotations/coffee.json.old1").read_bytes() == before
    assert workspace.open(COFFEE)["problem"] is None


def test_a_plain_folder_of_photos_becomes_training_data(tmp_path):
    shutil.copy(PHOTO, tmp_path)
    workspace = Workspace(tmp_path, bownership.load_model())
    image = workspace.open(0)
    workspace.change(0, image["revision"], Marks(["accepted"] * len(image["side"]), image["side"]))
    summary = bownership.evaluate(tmp_path)
    assert summary["pixel_accuracy"] > 0.99
    assert summary["images_with_own_proposals"] == 1


def test_photos_and_labels_need_this_folders_token(serve, fresh, tmp_path):
    server, other = serve(fresh), serve(shutil.copytree(fresh, tmp_path / "other"))
    image = ask(server, "/api/images/0")[1]
    change = {**flipped(image), "revision": image["revision"]}
    for token in ("", "%ff", server.token[:-1], other.token):
        for path in ("/api/folder", "/api/images/0", "/api/images/0/photo", "/%61pi/folder"):
            assert ask(server, path, token=token)[0] == 403
        for path in ("/api/images/0", "/api/images/0/set-aside"):
            assert ask(server, path, change, token=token)[0] == 403
    assert not list((fresh / "annotations").glob("*.json"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep it elsewhere")
def test_only_this_user_can_read_the_secret(fresh):
    with launcher(folder_token(fresh)):
        files = Path(os.environ["XDG_STATE_HOME"], "bownership").iterdir()
        assert [path.stat().st_mode & 0o777 for path in files] == [0o600, 0o600]


def test_scripts_are_served_as_scripts_whatever_the_system_says(fresh):
    mimetypes.add_type("text/plain", ".js")  # as Windows' registry may
    build_app(Workspace(fresh, bownership.load_model()), 1, "")
    assert FileResponse("page.js").media_type == "text/javascript"


@pytest.mark.parametrize("name", ["coffee.json", "coffee.ownership.json"])
def test_saving_deletes_no_typed_label(fresh, name):
    path, nowhere = fresh / "annotations" / name, [[100, 40], [110, 32]]
    typed(path, (1, 2, [[50, 75], [60, 68]]), (5, 1, nowhere))
    before = path.read_bytes()
    workspace = Workspace(fresh, bownership.load_model())
    for border in (-1, -2):
        image = workspace.open(COFFEE)
        workspace.change(COFFEE, image["revision"], Marks(**flipped(image, border)))
    saved = bownership.load(path)
    assert (1, 2) in {(border.owner, border.behind) for border in saved.labels}
    assert ([b.points.tolist() for b in saved.unmatched], len(saved.labels)) == ([nowhere], 4)
    assert [old.read_bytes() for old in path.parent.glob("*.old*")] == [before]
    assert len(list(path.parent.glob("*.json"))) == 1


def test_labels_that_an_edit_left_out_return_when_it_is_undone(folder):
    def statuses_after_a_save():
        image = workspace.open(COFFEE)
        workspace.change(COFFEE, image["revision"], Marks(image["status"], image["side"]))
        return image["status"], image["notes"]

    workspace, before = (
        Workspace(folder, bownership.load_model()),
        claims(bownership.load(folder / "annotations/coffee.json")),
    )
    Image.fromarray(np.where(pixels(MASK) == 1, 2, pixels(MASK))).save(folder / "masks/coffee.png")
    status, notes = statuses_after_a_save()
    assert ("predicted" not in status, "floor 1" in notes[0]) == (True, True)
    shutil.copy(MASK, folder / "masks/coffee.png")
    status, notes = statuses_after_a_save()
    assert ("predicted" not in status, notes) == (True, [])
    assert claims(bownership.load(folder / "annotations/coffee.json")) == before
