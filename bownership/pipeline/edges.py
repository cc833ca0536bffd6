"""Finds the occlusion edges of a photo, or of every photo in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from bownership.core.edge_map import EdgeMap
from bownership.datasets.listing import list_photos
from bownership.datasets.samples import Sample
from bownership.detectors.base import EdgeModel
from bownership.detectors.loading import EdgeModelInput, load_edge_model
from bownership.errors import InputError
from bownership.exports.orientation import ORIENTATION, encode_maps
from bownership.files.digests import file_digest
from bownership.files.images import PhotoInput, encode_image, read_photo
from bownership.files.outputs import Guard, Rule, refuse_inputs
from bownership.pipeline.folder_run import FolderReport, Outcome, attempt, located, run_job, stamp
from bownership.pipeline.label_one import OVERLAY
from bownership.segmenters.ridges import thin_edges
from bownership.workers import Progress, no_progress

EDGE_MAP = replace(ORIENTATION.kind, name="edge map")


def edges(photo: PhotoInput, model: EdgeModelInput = "fast") -> EdgeMap:
    """Find occlusion edges, and the side that is in front of each, from a photo alone.

    Parameters
    ----------
    photo : str, Path, PIL.Image.Image or (H, W[, C]) array
    model : str, Path or EdgeModel
        "fast", "deep", a file from `train --kind edges`, or what `load_edge_model` gave.

    Returns
    -------
    EdgeMap

    Examples
    --------
    >>> found = bownership.edges(photo)
    >>> found.edge.shape, bool(0.5 < found.edge.max() <= 1)
    ((400, 600), True)
    """
    loaded, picture = load_edge_model(model), read_photo(photo).image
    return thin_edges(loaded.contours(picture), picture)


def edges_folder(
    folder: str | Path,
    output: str | Path,
    model: EdgeModelInput = "fast",
    *,
    format: str = "npz",
    overlays: str | Path | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> FolderReport:
    """Write `output/NAME.npz` for each photo. Maps that are up to date are left as they are.

    Parameters
    ----------
    folder : str or Path
        A data folder, or a plain folder of photos.
    output : str or Path
    model : str, Path or EdgeModel
        As for `edges`.
    format : str
        "npz", "h5" or "mat".
    overlays, force, jobs, scheduler, progress : optional
        As for `label_folder`.

    Returns
    -------
    FolderReport

    Examples
    --------
    >>> bownership.edges_folder("samples", "maps", jobs=1).done
    3
    """
    folders = [located(path, scheduler) for path in (output, overlays) if path]
    loaded, listing = load_edge_model(model), list_photos(located(folder, scheduler), folders)
    samples = listing.samples
    job = _EdgesJob(
        loaded, folders, (ending_for(format), ".edges.jpg"), Rule.OURS_ONLY.unless(force)
    )
    inputs = chain(loaded.files(), (sample.photo for sample in samples))
    refuse_inputs((path for sample in samples for path in job.paths(sample)), inputs)
    return run_job(job, listing, loaded, folders, jobs, scheduler, progress)


def ending_for(format: str) -> str:
    if f".{format}" not in EDGE_MAP.endings:
        raise InputError(f"`format=` must be npz, h5 or mat, not {format!r}")
    return f".{format}"


def edges_to_files(photo: Path, paths: Sequence[Path], model: EdgeModel, guard: Guard) -> bool:
    """`paths` are the map's and any overlay's. Says whether they had to be written."""
    file = guard.claim(paths[0], EDGE_MAP, "predictions")
    pictures = [guard.claim(path, OVERLAY) for path in paths[1:]]
    wanted = stamp(file_digest(photo), model.digest)
    if all(output.is_ours and output.stamp == wanted for output in (file, *pictures)):
        return False
    found = edges(photo, model)
    for picture in pictures:
        picture.write(encode_image(found.overlay(), picture.ending), stamp=wanted)
    file.write(encode_maps(np.array([found.edge, found.orientation]), file.ending), stamp=wanted)
    return True


@dataclass(frozen=True)
class _EdgesJob:
    model: EdgeModel
    folders: Sequence[Path]  # for the maps, and for any overlays
    endings: tuple[str, str]
    rule: Rule

    def __call__(self, samples: Sequence[Sample]) -> list[Outcome]:
        return [attempt(sample, partial(self._update, sample)) for sample in samples]

    def paths(self, sample: Sample) -> list[Path]:
        return [
            f / f"{sample.name}{end}" for f, end in zip(self.folders, self.endings, strict=False)
        ]

    def _update(self, sample: Sample) -> bool:
        return edges_to_files(
            sample.require_photo(), self.paths(sample), self.model, Guard(self.rule)
        )
