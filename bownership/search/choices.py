"""The search methods by name, and how an index records its own."""

from pathlib import Path
from typing import Any

from bownership.errors import InputError
from bownership.search.learned import Learned
from bownership.search.method import Method
from bownership.search.regions import RegionMatching
from bownership.search.vectors import Combined, Deep

METHODS = ("combined", "regions", "learned", "deep")


def method_for(settings: dict[str, Any], backbone: Path | None = None) -> Method:
    match settings["method"]:
        case "combined":
            return Combined()
        case "regions":
            return RegionMatching()
        case "learned":
            return Learned.checked(**settings["similarity"])
        case "deep":
            return Deep(backbone)
        case unknown:
            raise InputError(f"the method must be one of {', '.join(METHODS)}, not {unknown!r}")
