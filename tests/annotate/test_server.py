import json
import shutil
from contextlib import closing
from http.client import HTTPConnection

import pytest
from PIL import Image

import bownership
from bownership.annotate.draft import Marks
from bownership.annotate.workspace import ConflictError, Workspace
from tests.helpers import MASK, PHOTO, pixels

COFFEE = 2


def ask(server, path, body=None, **headers):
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
