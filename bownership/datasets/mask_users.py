"""Finds labels that would lose their meaning if a mask were made again."""

import warnings
from pathlib import Path

from bownership.core import ownership_file
from bownership.datasets.label_files import LabelFiles
from bownership.datasets.layout import DataFolder
from bownership.datasets.tables import read_owners
from bownership.errors import InputError, UnusedLabelWarning
from bownership.files.paths import files_under, folder_contents, name_key, same_file
from bownership.masks.folders import split_name


class MaskUsers:
    """Lists each data folder once, however many masks it is asked about."""

    def __init__(self) -> None:
        self._folders: dict[Path, tuple[LabelFiles, set[str]]] = {}

    def find(self, mask: Path, photo: Path) -> Path | None:
        """A file with labels on `mask`, in its own data folder or in its photo's."""
        (masks_home, masks_name), photos = DataFolder.holding(mask), DataFolder.holding(photo)
        # A plain folder of photos may itself lie in a folder called images.
        plain = [(DataFolder(file.absolute().parent), photo.stem) for file in (mask, photo)]
        for layout, name in ((masks_home, photos[1]), photos, *plain):
            is_its_mask = same_file(layout.mask(masks_name), mask)
            name = name_key(masks_name if is_its_mask else name)
            files, in_table = self._labels(layout)
            for path in files.annotations.get(name, ()):
                if _labels_mask(path, mask, is_its_mask):
                    return path
            # These do not say which mask they are for, so it is the folder's own if there is one.
            if is_its_mask or not layout.masks.is_dir():
                if name in files.truth_maps:
                    return files.truth_maps[name][0]
                if name in in_table:
                    return layout.owners
        return None

    def _labels(self, layout: DataFolder) -> tuple[LabelFiles, set[str]]:
        if layout.root not in self._folders:
            nested = (*files_under(layout.images), *files_under(layout.masks))
            listed = (*folder_contents(layout.root)[0], *nested)
            files = LabelFiles(layout, (split_name(name)[0] for name in listed))
            self._folders[layout.root] = files, _named_in(layout.owners, files.names)
        return self._folders[layout.root]


def _labels_mask(annotation: Path, mask: Path, is_its_mask: bool) -> bool:
    try:
        saved = ownership_file.load(annotation)
    except InputError:
        return True  # it may well, once it is mended
    return bool(saved.labels) and (is_its_mask or same_file(mask, saved.source.mask))


def _named_in(table: Path, names: set[str]) -> set[str]:
    try:
        with warnings.catch_warnings(action="ignore", category=UnusedLabelWarning):
            return set(read_owners(table, names)) if table.exists() else set()
    except InputError:
        return names
