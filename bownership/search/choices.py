"""The search methods by name, and how an index records its own."""

from collections.abc import Callable
from typing import Any

from bownership.backbones.runtime import Runtime
from bownership.errors import InputError
from bownership.search.learned import Learned
from bownership.search.method import Method
from bownership.search.regions import RegionMatching
from bownership.search.vectors import Combined, Deep

METHODS: dict[str, Callable[[dict[str, Any]], Method]] = {
    "combined": lambda settings: Combined(),
    "regions": lambda settings: RegionMatching(),
    "learned": lambda settings: Learned.checked(**settings["similarity"]),
    "deep": lambda settings: Deep(),
}


def method_for(settings: dict[str, Any], runtime: Runtime) -> Method:
    if (name := settings["method"]) not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {name!r}")
    return METHODS[name](settings).on(runtime)
