import csv
import io
import json
from xml.etree import ElementTree
from zipfile import ZipFile

import h5py
import numpy as np
import pytest
from PIL import Image
from scipy.io import loadmat

import bownership
from bownership.exports.table import EXPORTS
from bownership.files.images import PICTURE_ENDINGS, encode_image
from bownership.files.seal import Seal, read_seal, sealed
from tests.helpers import layered_scene, pixels


def read_hdf5(path):
    with h5py.File(path) as file:
        return file["label"][:].sum()


def read_npz(path):
    with np.load(path) as arrays:
        return arrays["edge"].sum()


def read_zip(path):
    with ZipFile(path) as archive:
        return archive.testzip() is None


READERS = {
    ".csv": lambda path: len({*map(len, csv.reader(path.read_text().splitlines()))}) == 1,
    ".json": lambda path: json.loads(path.read_bytes()),
    ".h5": read_hdf5,
    ".hdf5": read_hdf5,
    ".mat": lambda path: loadmat(path)["edge"].sum(),
    ".npz": read_npz,
    ".png": lambda path: pixels(path).any(),
    ".xml": ElementTree.parse,
    ".svg": ElementTree.parse,
    ".ora": read_zip,
    ".psd": lambda path: pixels(path).any(),
}


@pytest.mark.parametrize(
    ("to", "ending"),
    [(to, e) for to in EXPORTS if to != "layers" for e in EXPORTS[to].kind.endings],
)
def test_other_programs_read_a_sealed_file_and_any_change_breaks_the_seal(to, ending, tmp_path):
    path, rng = tmp_path / f"a{ending}", np.random.default_rng(0)
    bownership.export(bownership.label(*layered_scene(0, (40, 30))), to, path)
    assert READERS[ending](path)
    assert read_seal(path).kind == EXPORTS[to].kind.name
    content = path.read_bytes()
    for place in rng.integers(len(content) - 16, size=40):
        path.write_bytes(content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :])
        assert read_seal(path) is None


@pytest.mark.parametrize("ending", PICTURE_ENDINGS)
def test_a_sealed_picture_has_the_same_pixels(ending):
    plain = encode_image(Image.fromarray(layered_scene(0)[0]), ending)
    marked = sealed(plain, Seal("overlay"))
    assert np.array_equal(pixels(io.BytesIO(marked)), pixels(io.BytesIO(plain)))
    Image.open(io.BytesIO(marked)).verify()


def test_a_table_without_rows_and_names_that_look_like_a_seal(tmp_path):
    bownership.export(bownership.label(None, [[1, 1]]), "csv", tmp_path / "empty.csv")
    result = bownership.label(None, [[1, 2]])
    result.names = {2: "bownership overlay: 0123456789abcdef"}
    bownership.export(result, "csv", tmp_path / "named.csv")
    assert {read_seal(path) for path in tmp_path.iterdir()} == {
        Seal("table of borders", "predictions")
    }
