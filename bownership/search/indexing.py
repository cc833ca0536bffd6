"""Builds an index of a folder, or brings one up to date."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bownership.backbones.runtime import Runtime
from bownership.datasets.layout import subfolders_with_photos
from bownership.datasets.listing import list_folder
from bownership.errors import BownershipError, InputError
from bownership.files.images import IMAGE_SUFFIXES, read_photo
from bownership.files.outputs import Guard, Rule, refuse_inputs
from bownership.files.paths import relative_path
from bownership.files.reading import reading
from bownership.masks.fitting import read_image
from bownership.masks.sources import MaskSource
from bownership.search.choices import method_for
from bownership.search.learned import SHIPPED_SIMILARITY, Learned
from bownership.search.method import Method, thumbnail
from bownership.search.store import INDEX, Row, open_store, reading_store
from bownership.workers import KILLED, Progress, no_progress, run_all

MOST_IMAGES = 1_000_000
DRAFT_SIDE = 512
_SAVE_EVERY = 64


@dataclass
class Indexed:
    """What `build_index` did.

    Attributes
    ----------
    added, unchanged, removed : int
        Counts of photos. A changed photo counts as added.
    failures : list of str
        A line for each photo that could not be read.

    Examples
    --------
    >>> build_index("samples", "samples.index", jobs=1)
    Indexed(added=3, unchanged=0, removed=0, failures=[])
    """

    added: int = 0
    unchanged: int = 0
    removed: int = 0
    failures: list[str] = field(default_factory=list)


def build_index(
    folder: str | Path,
    index: str | Path,
    method: str | None = None,
    *,
    masks: str | Path | None = None,
    similarity: str | Path | None = None,
    backbone: str | Path | None = None,
    device: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Indexed:
    """Index the photos in a folder and its subfolders, or bring an index up to date.

    Parameters
    ----------
    folder, index : str or Path
    method : str, optional
        "combined", "regions", "learned" or "deep". An existing index keeps its own by default.
    masks : str or Path, optional
        The regions for the `regions` method, in place of Felzenszwalb's.
    similarity : str or Path, optional
        The network for `learned`, from `bownership train-similarity`.
    backbone, device : optional
        As for `bownership.load_model`.
    force : bool
        Replace a file that is not an index.
    jobs, progress : optional
        As for `bownership.label_folder`.

    Returns
    -------
    Indexed

    Examples
    --------
    >>> build_index("samples", "samples.index", jobs=1).added
    3
    """
    folder, index = Path(folder), Path(index)
    photos = _find_photos(folder)
    given = [Path(path) for path in (masks, similarity) if path]
    inputs = [*given, *(folder / name for name in photos)]
    output = Guard(Rule.OURS_ONLY.unless(force), inputs).claim(index, INDEX)
    earlier = None
    if output.is_ours:
        with reading_store(index) as store:
            earlier = store.settings()
    settings = _settings(earlier or {}, method, similarity, masks, index)
    settings["folder"] = relative_path(folder.resolve(), index.parent)
    chosen = method_for(settings, Runtime.of(backbone, device))
    jobs = chosen.prepare_run(jobs)
    samples = (
        list_folder(folder, index.parent / settings["masks"]).samples if "masks" in settings else []
    )
    mask_of = {sample.photo: sample.mask for sample in samples}
    tasks = [(name, folder / name, mask_of.get(folder / name)) for name in photos]
    stamps = {name: _stamp(photo, mask) for name, photo, mask in tasks}
    refuse_inputs([index], chain(chosen.files(), *(sample.files() for sample in samples)))
    output.make_room()
    with open_store(index, create=True) as store:
        known = store.stamps()
        same_method = all(
            settings.get(k) == (earlier or {}).get(k) for k in ("method", "similarity")
        )
        stale = {
            name for name, stamp in known.items() if not same_method or stamp != stamps.get(name)
        }
        if stale:
            store.update(removed=stale)
        store.set_settings(settings)
        tasks = [task for task in tasks if task[0] in stale or task[0] not in known]
        report = Indexed(
            unchanged=len(photos) - len(tasks), removed=len(known.keys() - stamps.keys())
        )
        described = run_all(
            partial(_describe, chosen),
            [(*t, stamps[t[0]]) for t in tasks],
            jobs,
            progress,
            "Indexing",
            if_killed=lambda task: f"{task[1]}: {KILLED}",
        )
        while batch := list(islice(described, _SAVE_EVERY)):
            report.failures += [row for row in batch if isinstance(row, str)]
            if rows := [row for row in batch if isinstance(row, Row)]:
                store.update(rows)
                report.added += len(rows)
        if report.added + report.unchanged and not store.prepared():
            with reading(index, "index"):
                vectors = store.vectors()
            store.set_prepared(chosen.prepare(vectors))
    return report


def _settings(
    earlier: dict[str, Any],
    method: str | None,
    similarity: str | Path | None,
    masks: str | Path | None,
    index: Path,
) -> dict[str, Any]:
    implied = "learned" if similarity else "regions" if masks else earlier.get("method", "combined")
    settings = (
        dict(earlier)
        if (method or implied) == earlier.get("method")
        else {"method": method or implied}
    )
    for given, option, owner in (
        (similarity, "`similarity=`", "learned"),
        (masks, "`masks=`", "regions"),
    ):
        if given and settings["method"] != owner:
            raise InputError(f"{option} is for the method {owner}")
    if similarity or (settings["method"] == "learned" and "similarity" not in settings):
        settings["similarity"] = Learned.load(Path(similarity or SHIPPED_SIMILARITY)).settings()
    if masks:
        settings["masks"] = relative_path(Path(masks), index.parent)
    return settings


def _find_photos(folder: Path) -> list[str]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    names = sorted(islice(_walk(folder), MOST_IMAGES + 1))
    if not 0 < len(names) <= MOST_IMAGES:
        raise InputError(
            f"{folder}: has {f'over the limit of {MOST_IMAGES:,}' if names else 'no'} photos"
        )
    return names


def _walk(folder: Path) -> Iterator[str]:
    for place, folders, files in os.walk(folder):
        folders[:] = subfolders_with_photos(folders)
        for name in files:
            if not name.startswith(".") and Path(name).suffix.lower() in IMAGE_SUFFIXES:
                yield Path(place, name).relative_to(folder).as_posix()


def _stamp(photo: Path, mask: MaskSource | None) -> str:
    try:
        status = photo.stat()
        return f"{status.st_size} {status.st_mtime_ns} {mask.digest() if mask else ''}"
    except OSError, BownershipError:
        return ""  # describing it will say what is wrong


def _describe(method: Method, task: tuple[str, Path, MaskSource | None, str]) -> Row | str:
    name, path, mask, stamp = task
    try:
        photo = read_photo(path, DRAFT_SIDE).image
        found = method.describe(photo, read_image(path, mask).mask if mask else None)
    except BownershipError as error:
        return str(error)
    return Row(name, stamp, found.vector, thumbnail(photo), found.detail)
