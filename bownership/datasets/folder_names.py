"""What data sets call their folders."""

import re
from collections.abc import Iterable

from bownership.datasets.layout import EDITED_MASKS

_PHOTOS = re.compile(r"(jpeg)?images?|image_0?2|imgs?|leftimg8bit|photos|frames|rgb")
# Best first, so that objects win over classes.
_MASKS = (
    *("masks", "mask", "segmentationobject", "annotations_instance", "instance", "instances"),
    *("gtfine", "labels", "label", "groundtruth", "gt", "annotations", "annotation", "ann"),
    *("annotations_unsupervised", "segmentationclass", "semantic", "gtcoarse"),
)
_AFTER_PHOTOS_NAME = ("_masks", "_mask", "_labels", "_gt", "annot")  # train/ and train_masks/
_NO_PHOTOS = re.compile(r"truth|depth|disparity|panoptic_.*|segmentation(class|object).+|__macosx")


def is_for_photos(name: str) -> bool:
    return bool(_PHOTOS.fullmatch(name.casefold()))


def holds_only_masks(name: str) -> bool:
    """Annotations may as well be boxes, captions or owners."""
    return not name.casefold().startswith("ann")


def for_masks(names: Iterable[str]) -> list[str]:
    """Best first."""
    found = (name for name in names if name.casefold() in _MASKS)
    return sorted(found, key=lambda name: _MASKS.index(name.casefold()))


def for_masks_of(name: str) -> list[str]:
    return [name + ending for ending in _AFTER_PHOTOS_NAME]


def with_photos(names: list[str]) -> list[str]:
    """Which of a folder's subfolders to look in. Beside a set's photos lie other views of them."""
    masks, named = for_masks(names), list(filter(is_for_photos, names))
    if masks and named:
        return named
    others = {EDITED_MASKS, *masks, *(each for name in names for each in for_masks_of(name))}
    return [n for n in names if n not in others and not _NO_PHOTOS.fullmatch(n.casefold())]
