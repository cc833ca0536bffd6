"""Lists the images in a folder and its subfolders, each with its mask."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions, counted
from bownership.datasets import folder_names
from bownership.datasets.layout import DataFolder
from bownership.datasets.pairing import Pairing
from bownership.datasets.photo_files import OUR_PICTURES, photos_in
from bownership.datasets.samples import Sample
from bownership.errors import InputError
from bownership.files.paths import files_under, leads_back, name_key, same_file
from bownership.masks import sam
from bownership.masks.folders import MaskFolder
from bownership.masks.format import starts_like
from bownership.masks.sketch import SKETCH_KEY
from bownership.masks.sources import MaskSource

_NAMES_SHOWN = 3
_SETTINGS = ("classes.txt", ".yaml", ".yml")


@dataclass
class Listing:
    samples: list[Sample]
    passed_over: list[str] = field(default_factory=list)  # files, and folders with a last "/"

    def lines(self, segmented: bool = False) -> list[str]:
        """What a user must know of it. `segmented` is for a run that makes the missing masks."""
        bare = [str(s.photo) for s in self.samples if segmented and not (s.mask or s.fault)]
        return [
            *some_of(
                f"No mask was found for {counted(len(bare), 'photo')}, which bownership segments",
                bare,
            ),
            *some_of(f"Passed over {len(self.passed_over):,}", self.passed_over),
        ]


def some_of(heading: str, names: Sequence[str]) -> list[str]:
    """A line that names the first few, or no line."""
    more = f" and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
    return [f"{heading}: {', '.join(islice(names, _NAMES_SHOWN))}{more}."] if names else []


def list_folder(
    folder: Path,
    masks: Path | None = None,
    options: MaskOptions = DEFAULT_OPTIONS,
    outputs: Iterable[Path] = (),
) -> Listing:
    """`masks` is a folder, or a file for many images. The run's `outputs` hold no photos."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if masks and options.mask_kind == "none":
        raise InputError("`masks=` gives masks, and none as the `mask_kind=` says to use none")
    layout = DataFolder(folder)
    walk = _Walk(Pairing(folder, masks, options), [*outputs, *([masks] if masks else [])])
    walk.visit(layout.photos, "")
    samples = walk.pairing.samples or _masks_alone(masks or layout.masks, options, "")
    if not samples:
        raise InputError(f"{folder}: has no photos, and no masks/ folder with masks")
    if layout.photos != folder:
        walk.note(MaskFolder(folder), {layout.photos.name})
    return Listing(samples, walk.unused({*layout.beside_photos, layout.owners, layout.scenes}))


def with_edited_masks(listing: Listing, folder: Path) -> Listing:
    """A mask that was edited in `annotate` takes the place of the image's own."""
    home = DataFolder(folder).edited_masks
    edited = {name_key(name): home / name for name in files_under(home)}

    def latest(sample: Sample) -> Sample:
        path = edited.get(name_key(f"{sample.name}.png"))
        return sample.with_edited_mask(path) if path else sample

    return replace(listing, samples=list(map(latest, listing.samples))) if edited else listing


def list_photos(folder: Path, outputs: Iterable[Path] = ()) -> Listing:
    """For a run that needs no masks, so that a fault in them does not stop it."""
    layout = DataFolder(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    walk = _Walk(Pairing(folder, None, DEFAULT_OPTIONS, only_beside=True), list(outputs))
    walk.visit(layout.photos, "")
    if not walk.pairing.samples:
        raise InputError(f"{folder}: has no photos")
    return Listing(walk.pairing.samples, walk.unused(layout.beside_photos))


class _Walk:
    def __init__(self, pairing: Pairing, skipped: list[Path]) -> None:
        self.pairing, self._skipped = pairing, [path for path in skipped if path.is_dir()]
        self._left: list[tuple[Path, list[str], list[str]]] = []

    def visit(self, path: Path, above: str) -> None:
        folder = MaskFolder(path)
        photos = photos_in(folder, has_masks=self.pairing.options.mask_kind != "none")
        if above and photos and _holds_made_masks(folder, photos):
            self._left.append((path.parent, [], [path.name]))
            return
        used, masked = self.pairing.add(folder, photos, above)
        # ADE20K and SAM put the masks of a photo's objects in a folder with its name.
        walked = [
            name
            for name in folder_names.with_photos(folder.folders)
            if name not in masked
            and not sam.has_table(path / name)
            and not leads_back(path / name)
            and not self._is_skipped(path / name)
        ]
        self.note(folder, {*used, *walked})
        del folder, photos, used, masked
        for name in walked:
            self.visit(path / name, f"{above}{name}/")

    def note(self, folder: MaskFolder, used: set[str]) -> None:
        files, folders = (
            [n for n in names if n not in used] for names in (folder.files, folder.folders)
        )
        self._left.append((folder.path, files, folders))

    def unused(self, known: set[Path]) -> list[str]:
        """Without settings, and what bownership wrote."""
        read = self.pairing.places_read()
        results = {sample.name.rpartition("/")[2] + ".json" for sample in self.pairing.samples}
        found = []
        for path, files, folders in [*self._left, *self.pairing.unused_masks()]:
            taken = {each.name for each in known if each.parent == path} | read.get(
                path.absolute(), set()
            )
            is_output = self._is_skipped(path) or path.name == "annotations"
            found += [
                f"{path}/{name}".removeprefix("./")
                for name in files
                if name not in taken
                and not name.endswith((*_SETTINGS, *OUR_PICTURES))
                and not (is_output and name in results)
            ]
            found += [
                f"{path / n}/" for n in folders if n not in taken and not self._is_skipped(path / n)
            ]
        return found

    def _is_skipped(self, path: Path) -> bool:
        return any(same_file(path, each) for each in self._skipped)


def _holds_made_masks(folder: MaskFolder, photos: dict[str, list[str]]) -> bool:
    """As the output of an earlier `segment` does."""
    first = next(iter(photos.values()))[0]
    return first.endswith(".png") and starts_like(folder.path / first, SKETCH_KEY.encode())


def _masks_alone(path: Path, options: MaskOptions, above: str) -> list[Sample]:
    folder, samples = MaskFolder(path), []
    for stem, (name, *_) in sorted(folder.by_stem.items()):
        mask = path / name
        if mask.is_dir() and not sam.is_folder_for(mask, None):
            samples += [] if leads_back(mask) else _masks_alone(mask, options, f"{above}{name}/")
        else:
            samples.append(Sample(above + stem, None, MaskSource(mask, options)))
    return samples
