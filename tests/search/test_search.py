import shutil
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from bownership.search import Index, build_index
from bownership.search.region_features import GABOR, describe_regions, fourier_descriptors
from bownership.search.regions import match_regions
from tests.helpers import COMMAND, MASK, PHOTO, layered_scene, pixels, wait_until

NAMES = ("coffee", "camera", "astronaut")


@pytest.fixture
def photos(tmp_path):
    """A subfolder for each sample, with six crops of it."""
    for name in NAMES:
        (tmp_path / "photos" / name).mkdir(parents=True)
        for number in range(6):
            crop = pixels(PHOTO.with_stem(name))[12 * number :, 10 * number :][:330, :440]
            Image.fromarray(crop).save(tmp_path / "photos" / name / f"{number}.jpg")
    return tmp_path / "photos"


@pytest.mark.parametrize("method", ["combined", "regions", "learned", "deep"])
def test_each_method_finds_the_other_crops(cli, photos, tmp_path, method, request):
    if method == "deep":
        request.getfixturevalue("backbone")
    cli("index", photos, "-o", "a.index", "--method", method)
    queries = [photos / name / "2.jpg" for name in NAMES]
    for query, answer in zip(
        queries,
        cli.json("search", "a.index", *queries, "--top", 5, "--sheet", "a.png"),
        strict=True,
    ):
        paths, scores = zip(
            *((row["path"], row["score"]) for row in answer["results"]), strict=True
        )
        assert answer["query"] == str(query)
        assert set(paths) == {str(path) for path in query.parent.iterdir() if path != query}
        assert list(scores) == sorted(scores, reverse=True)
    assert pixels(tmp_path / "a.png").shape[0] > 3 * 160


def test_indexing_notices_changes_and_lists_bad_files(cli, photos, tmp_path):
    build_index(photos, tmp_path / "a.index")
    (photos / "camera/0.jpg").unlink()
    (photos / "camera/1.jpg").write_text("broken")
    shutil.copy(PHOTO, photos / "camera/2.jpg")
    done = cli("index", photos, "-o", "a.index", code=1)
    assert "1 photo into a.index; 15 unchanged, 1 removed" in done.out
    assert "1.jpg" in done.err
    moved = tmp_path / "moved"
    moved.mkdir()
    for part in ("photos", "a.index"):
        (tmp_path / part).rename(moved / part)
    index = Index(moved / "a.index")
    assert (len(index), index.search(PHOTO, 1)[0].path) == (16, moved / "photos/camera/2.jpg")


def test_a_killed_run_keeps_its_work(tmp_path):
    def saved():
        try:
            return len(Index(tmp_path / "a.index"))
        except Exception:
            return 0

    for seed in range(400):
        Image.fromarray(layered_scene(seed, (60, 40))[0]).save(tmp_path / f"{seed}.png")
    with subprocess.Popen(
        [*COMMAND, "index", tmp_path, "-o", tmp_path / "a.index", "--jobs", "1"]
    ) as process:
        wait_until(saved)
        process.kill()
    done = build_index(tmp_path, tmp_path / "a.index")
    assert (done.unchanged >= 64, done.added + done.unchanged) == (True, 400)
    assert Index(tmp_path / "a.index").search(pixels(tmp_path / "7.png"), 1)[0].path.name == "7.png"


def test_other_files_and_versions_are_refused_and_left_alone(cli, photos, tmp_path):
    shutil.copy(PHOTO, tmp_path / "mine.jpg")
    assert "mine.jpg" in cli.fails("index", photos, "-o", "mine.jpg")
    assert (tmp_path / "mine.jpg").read_bytes() == PHOTO.read_bytes()
    build_index(photos, tmp_path / "a.index")
    with closing(sqlite3.connect(tmp_path / "a.index")) as connection:
        connection.execute("PRAGMA user_version = 2")
    assert "has version 2" in cli.fails("search", "a.index", PHOTO)


def test_near_duplicates_are_grouped(cli, tmp_path):
    for name in NAMES:
        shutil.copy(PHOTO.with_stem(name), tmp_path)
    photo = Image.fromarray(pixels(PHOTO))
    copies = [
        photo.reduce(3),
        photo.transpose(0),
        photo.crop((30, 20, 570, 380)),
        ImageEnhance.Brightness(photo).enhance(0.7),
    ]
    for number, copy in enumerate(copies):
        copy.save(tmp_path / f"coffee{number}.jpg", quality=40)
    cli("index", tmp_path, "-o", "a.index")
    assert cli.json("search", "a.index", "--duplicates") == [
        {"paths": sorted(map(str, tmp_path.glob("coffee*")))}
    ]


def test_regions_can_come_from_masks(folder, tmp_path):
    assert build_index(folder, tmp_path / "a.index", masks=folder / "masks").added == 3
    with_mask, without = (
        Index(tmp_path / "a.index").search(PHOTO, 1, mask)[0] for mask in (MASK, None)
    )
    assert with_mask.score > 0.97 > without.score


def test_region_matching_is_greedy():
    similarity = np.array([[[0.9, 0.8], [0.7, 0.1]]])
    expected = 0.5 * 0.9 + 0.1 * 0.8 + 0.4 * 0.1
    assert match_regions(similarity, np.array([0.6, 0.4]), np.array([[0.5, 0.5]])) == pytest.approx(
        [expected]
    )


def test_texture_and_shape_ignore_rotation():
    stripes = np.tile(128 + 90 * np.sin(np.arange(96) * np.pi / 4), (96, 1)).astype(np.uint8)
    first, second = (
        describe_regions(Image.fromarray(s).convert("RGB"), 0 * s.astype(int))
        for s in (stripes, stripes.T)
    )
    assert first[0, GABOR].max() > 5
    assert second[0, GABOR] == pytest.approx(first[0, GABOR], abs=0.05)
    labels = np.pad(np.ones((10, 40), int), 9)
    assert fourier_descriptors(labels.T.repeat(2, 0).repeat(2, 1))[1] == pytest.approx(
        fourier_descriptors(labels)[1], abs=0.01
    )


@pytest.mark.parametrize("as_table", [False, True])
def test_users_can_train_the_learned_method(cli, photos, tmp_path, as_table):
    files = [path.relative_to(tmp_path) for path in photos.glob("*/*")]
    rows = [f"{a},{b},{int(a.parent == b.parent)}" for a in files for b in files if a < b]
    (tmp_path / "pairs.csv").write_text("\n".join(["image_a,image_b,similar", *rows]))
    shown = cli("train-similarity", "pairs.csv" if as_table else photos, "-o", "mine.npz").out
    [held_out] = [line.split() for line in shown.splitlines() if line.startswith("held-out")]
    assert min(map(float, held_out[1:])) > 0.8
    cli("index", photos, "-o", "a.index", "--similarity", "mine.npz")
    assert (
        Index(tmp_path / "a.index").search(photos / "camera/0.jpg", 1)[0].path.parent.name
        == "camera"
    )
