import json
import mimetypes
import os
import shutil
import sys
import threading
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from starlette.responses import FileResponse

import bownership
from bownership.annotate.open_image import ConflictError
from bownership.annotate.secret import folder_token, launcher
from bownership.annotate.server import build_app
from bownership.annotate.workspace import Workspace
from tests.annotate.client import Client
from tests.helpers import MASK, PHOTO, claims, pixels, typed

COFFEE = "/api/image?key=coffee"


def ask(server, path, body=None, token=None, **headers):
    path += f"{'&' if '?' in path else '?'}token={server.token if token is None else token}"
    with closing(HTTPConnection(server.address.split("/")[2])) as connection:
        connection.request(
            "GET" if body is None else "PUT", path, body and json.dumps(body), headers
        )
        response = connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if content.startswith(b"{") else content


def flip(image, **fields):
    return {"revision": image["revision"], "action": {"type": "flip", "border": 0, **fields}}


def stages(workspace):
    workspace.survey.go_round(threading.Event())
    return [row["stage"] for row in workspace.survey.changes("", 0)["rows"]]


def test_an_acknowledged_change_survives_a_kill_and_work_resumes_there(serve, fresh):
    server = serve(fresh)
    image = ask(server, COFFEE)[1]
    assert ask(server, COFFEE, flip(image))[0] == 200
    server.kill()
    server = serve(fresh)
    assert ask(server, "/api/about")[1]["last"] == "coffee"
    again = ask(server, COFFEE)[1]
    assert (again["status"][0], again["side"][0]) == ("corrected", 1 - image["side"][0])


def test_other_sites_bad_requests_and_outside_files_are_refused(site, fresh, tmp_path):
    (fresh / "images/camera.jpg").unlink()
    (fresh / "images/camera.jpg").symlink_to(
        shutil.copy(PHOTO.with_stem("camera"), tmp_path / "private.jpg")
    )
    server = site(fresh)
    image = ask(server, COFFEE)[1]
    assert ask(server, "/api/folder", Host="elsewhere.test")[0] == 403
    assert ask(server, COFFEE, flip(image), Origin="http://elsewhere.test")[0] == 403
    assert ask(server, COFFEE, **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    for path in ("/../server.py", "/%2e%2e/server.py"):
        assert ask(server, path)[0] == 404
    for key in ("camera", "tea", "../images/coffee"):
        assert ask(server, f"/api/image/photo?key={key}")[0] == 422
    for action in (
        {"type": "flip", "border": -1},
        {"type": "flip", "border": 10**30},
        {"type": "tag", "scene": "moon"},
        {"type": "draw", "points": []},
        {"type": "draw", "points": [[-50, -50]]},
        {"type": "brush", "points": [[1e300, 0]], "radius": 1},
        {"type": "travel", "to": "never"},
        {"type": "dropedits"},
        3,
    ):
        assert ask(server, COFFEE, flip(image) | {"action": action})[0] == 422
    assert not [*fresh.glob("annotations/*.json"), *fresh.glob("edited-masks/*")]


def test_labels_of_a_changed_mask_are_kept_aside_and_never_attached(fresh):
    client = Client(fresh).do("flip", border=0)
    before = (fresh / "annotations/coffee.json").read_bytes()
    Image.fromarray(pixels(MASK)[:, ::-1]).save(fresh / "masks/coffee.png")
    with pytest.raises(ConflictError, match="Its mask"):
        client.do("flip", border=1)
    assert "has changed since" in client.open()["problem"]
    assert set(client["status"]) == {"predicted"}
    for kind, fields in (("flip", {"border": 0}), ("merge", {"regions": [0, 1]})):
        with pytest.raises(bownership.InputError):
            client.do(kind, **fields)
    assert client.do("setaside")["problem"] is None
    assert (fresh / "annotations/coffee.json.old1").read_bytes() == before


def test_a_plain_folder_of_photos_becomes_training_data(tmp_path):
    shutil.copy(PHOTO, tmp_path)
    Client(tmp_path).do("merge", regions=[0, 1]).do("accept")
    summary = bownership.evaluate(tmp_path)
    assert summary["pixel_accuracy"] > 0.99
    assert summary["images_with_own_proposals"] == summary["images"] == 1


def test_progress_follows_the_files_whoever_changes_them(fresh):
    workspace = Workspace(fresh, bownership.load_model())
    assert stages(workspace) == ["new"] * 3
    seen = workspace.survey.changes("", 0)
    Client(fresh).do("accept")
    assert stages(workspace) == ["new", "new", "done"]
    [row] = workspace.survey.changes(seen["run"], seen["version"])["rows"]
    assert row["pairs"] == seen["rows"][2]["pairs"] != ()
    Image.fromarray(np.roll(pixels(MASK), 1, 0)).save(fresh / "masks/coffee.png")
    (fresh / "masks/camera.png").write_text("damaged")
    assert stages(workspace) == ["new", "faulty", "changed"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_unicode_has_an_address(site, fresh):
    for part in ("images/coffee.jpg", "masks/coffee.png"):
        (fresh / part).rename((fresh / part).with_stem("caf\udce9"))
    server, address = site(fresh), "/api/image?key=caf%25E9"
    change = flip(ask(server, address)[1]) | {"action": {"type": "merge", "regions": [0, 1]}}
    assert ask(server, address, change)[0] == 200
    assert (fresh / "edited-masks/caf\udce9.png").exists()


def test_photos_and_labels_need_this_folders_token(site, fresh, tmp_path):
    server, other = site(fresh), folder_token(tmp_path / "other")
    change = flip(ask(server, COFFEE)[1])
    parts = (f"/api/image/{part}?key=coffee" for part in ("photo", "layers", "prepare"))
    paths = ["/api/folder", "/api/about", "/%61pi/folder", COFFEE, *parts]
    for token in ("", "%ff", server.token[:-1], other):
        assert {ask(server, path, token=token)[0] for path in paths} == {403}
        for path in (COFFEE, "/api/image/select?key=coffee"):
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
    for back in (1, 2):
        client = Client(fresh)
        client.do("flip", border=len(client["side"]) - back)
    saved = bownership.load(path)
    assert (1, 2) in {(border.owner, border.behind) for border in saved.labels}
    assert ([b.points.tolist() for b in saved.unmatched], len(saved.labels)) == ([nowhere], 4)
    assert [old.read_bytes() for old in path.parent.glob("*.old*")] == [before]
    assert len(list(path.parent.glob("*.json"))) == 1


def test_labels_that_an_edit_left_out_return_when_it_is_undone(folder):
    def statuses_after_a_save():
        notes = client.open()["notes"]
        return client.do("tag", scene="indoor")["status"], notes

    client = Client(folder)
    before = claims(client.saved())
    Image.fromarray(np.where(pixels(MASK) == 1, 2, pixels(MASK))).save(folder / "masks/coffee.png")
    status, notes = statuses_after_a_save()
    assert ("predicted" not in status, "floor 1" in notes[0]) == (True, True)
    shutil.copy(MASK, folder / "masks/coffee.png")
    status, notes = statuses_after_a_save()
    assert ("predicted" not in status, notes) == (True, [])
    assert claims(bownership.load(folder / "annotations/coffee.json")) == before
