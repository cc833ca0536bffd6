"""Brings the settings of older model files up to date. Their arrays stay as they are."""

from collections.abc import Collection
from typing import Any

from bownership.models.learned import scaled_groups

# Version 1 did not record its backbone. This is the one that it used.
_DINOV2_SMALL = {
    "name": "dinov2-small",
    "repository": "facebook/dinov2-small",
    "revision": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "width": 384,
    "patches": 900,
    "layers": [6, 9, 12],
}


def from_version_1(settings: dict[str, Any], arrays: Collection[str]) -> dict[str, Any]:
    """`arrays` are the names of the file's arrays."""
    if settings["kind"] == "paper":
        return settings | {"architecture": "pair CRF", "cues": ["paper"], "backbones": []}
    groups = scaled_groups(arrays)
    if "partner" in settings:
        theirs = [name.removeprefix("partner/") for name in arrays if name.startswith("partner/")]
        settings = settings | {"partner": from_version_1(settings["partner"], theirs)}
        groups |= scaled_groups(theirs)
    backbones = [_DINOV2_SMALL] if "backbone" in groups else []
    return settings | {
        "architecture": "border network",
        "cues": sorted(groups),
        "backbones": backbones,
    }
