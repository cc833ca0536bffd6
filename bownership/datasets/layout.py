"""Where each thing lies in a data folder."""

from collections.abc import Collection
from pathlib import Path

_IMAGES, _MASKS, _TRUTH, _ANNOTATIONS = "images", "masks", "truth", "annotations"
EDITED_MASKS = "edited-masks"


class DataFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.images, self.masks = root / _IMAGES, root / _MASKS
        self.truth, self.annotations = root / _TRUTH, root / _ANNOTATIONS
        self.edited_masks = root / EDITED_MASKS
        self.owners, self.scenes = root / "owners.csv", root / "scenes.csv"
        self.depth, self.disparity = root / "depth", root / "disparity"

    @classmethod
    def holding(cls, file: Path) -> tuple[DataFolder, str]:
        """The folder of a photo or a mask, and the image's name in it."""
        file = file.absolute()
        home = next((up for up in file.parents if up.name in (_IMAGES, _MASKS)), None)
        name = file.relative_to(home or file.parent).with_suffix("").as_posix()
        return cls(home.parent if home else file.parent), name

    @property
    def photos(self) -> Path:
        """A plain folder of photos has them at the top."""
        return self.images if self.images.is_dir() else self.root

    @property
    def beside_photos(self) -> set[Path]:
        """The folders of masks and labels."""
        return {self.masks, self.edited_masks, self.truth, self.annotations}

    def photo(self, name: str, ending: str) -> Path:
        return self.images / f"{name}{ending}"

    def mask(self, name: str) -> Path:
        return self.masks / f"{name}.png"

    def edited_mask(self, name: str) -> Path:
        return self.edited_masks / f"{name}.png"

    def truth_map(self, name: str, labelling: int) -> Path:
        return self.truth / f"{name}-{labelling}.png"

    def annotation(self, name: str) -> Path:
        return self.annotations / f"{name}.json"


def subfolders_with_photos(names: Collection[str]) -> list[str]:
    """In a data folder, the pictures beside images/ are masks and labels."""
    if _IMAGES in names and {_MASKS, _TRUTH, _ANNOTATIONS, "groundTruth"} & set(names):
        return [_IMAGES]
    return [name for name in names if not name.startswith(".") and name != EDITED_MASKS]
