"""Every public name explains itself, and every example in the package runs."""

import doctest
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import bownership
from bownership import crf, quality, search

METHODS = [
    *(getattr(bownership.Ownership, name) for name in ("name", "describe", "layers", "overlay")),
    *(search.Index.search, search.Index.duplicates, crf.Graph.potentials),
]
NAMES = [
    getattr(part, name) for part in (bownership, crf, quality, search) for name in part.__all__
]
EXAMPLES = [
    test
    for module in pkgutil.walk_packages(bownership.__path__, "bownership.")
    for test in doctest.DocTestFinder().find(import_module(module.name))
    if test.examples
]


@pytest.mark.parametrize(
    "item", [*filter(callable, NAMES + METHODS)], ids=lambda item: item.__qualname__
)
def test_a_public_name_has_its_parameters_returns_and_an_example(item):
    text = inspect.getdoc(item)
    assert ">>> " in text.partition("\nExamples\n")[2]
    if inspect.isfunction(item):
        about = text.partition("\nReturns\n")[0].partition("\nParameters\n")[2]
        listed = ", ".join(re.findall(r"(?m)^(\w[\w, ]*) :", about)).split(", ")
        assert set(inspect.signature(item).parameters) - {"self"} == set(listed) - {""}
        assert "\nReturns\n" in text


@pytest.mark.parametrize(
    "item", [*filter(inspect.isfunction, NAMES + METHODS)], ids=lambda item: item.__qualname__
)
def test_the_type_that_a_public_function_returns_is_public(item):
    returned = inspect.get_annotations(item)["return"]
    for kind in (returned, *getattr(returned, "__args__", ())):
        kind = getattr(kind, "__value__", kind)  # of an alias
        assert kind in NAMES or not getattr(kind, "__module__", "").startswith("bownership")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_gives_what_it_shows(example, folder, monkeypatch):
    """Examples run beside `samples/`, and can use the names below."""
    monkeypatch.chdir(folder.parent)
    photo, mask = "samples/images/coffee.jpg", "samples/masks/coffee.png"
    example.globs |= {"bownership": bownership, "crf": crf, "np": np, "Path": Path, "Image": Image}
    example.globs |= {"photo": photo, "mask": mask, "result": bownership.label(photo, mask)}
    example.globs["build_index"] = search.build_index
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed
