"""Makes data folders from other people's labels."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np

from bownership.core.truth_map import draw_truth_map
from bownership.datasets.berkeley import read_fg
from bownership.datasets.depth_jumps import SMALLEST_JUMP, depth_jumps
from bownership.datasets.depth_map import read_log_depth
from bownership.datasets.instaorder import is_order_file, read_orders
from bownership.datasets.samples import Sample, list_samples, write_sample
from bownership.errors import BownershipError, InputError
from bownership.files.paths import name_key
from bownership.files.reading import reading
from bownership.geometry.sizes import same_aspect
from bownership.masks.bsds import read_seg
from bownership.masks.sources import MaskFolder
from bownership.workers import Progress, no_progress, run_all


@dataclass
class Imported:
    images: int = 0
    left_out: int = 0  # have labels but no photo, or a photo but no labels
    failures: list[str] = field(default_factory=list)


def import_berkeley(
    sources: Sequence[Path], output: Path, progress: Progress = no_progress
) -> Imported:
    """Search `sources` for `.fg` labels, and the `.seg` file and photo that belong to each."""
    found = defaultdict(list)
    for source in sources:
        if not source.is_dir():
            raise InputError(f"{source}: is not a folder; unpack Berkeley's archives first")
        for path in sorted(source.rglob("[!.]*")):
            found[path.suffix.lower()].append(path)
    if missing := [suffix for suffix in (".fg", ".seg", ".jpg") if not found[suffix]]:
        raise InputError(
            f"{sources[0]}: found no {' and no '.join(missing)} files; give their folders too"
        )
    photos = {path.stem: path for path in found[".jpg"]}
    segmentations = defaultdict(list)
    for path in found[".seg"]:
        segmentations[path.stem, path.parent.name].append(path)
    labels: dict[str, dict[str, dict[str, Path]]] = defaultdict(lambda: defaultdict(dict))
    for path in found[".fg"]:
        labels[path.stem.rpartition("-")[0]][path.parent.name][path.name] = path
    tasks = [
        partial(
            _berkeley,
            output,
            name + f"_{user}" * (len(users) > 1),
            photos[name],
            segmentations[name, user],
            list(files.values()),
        )
        for name, users in labels.items()
        for user, files in users.items()
        if name in photos
    ]
    return _run(tasks, len(labels.keys() - photos.keys()), sources[0], progress)


def import_depth(
    folder: Path,
    output: Path,
    *,
    masks: Path | None = None,
    depth: Path | None = None,
    disparity: bool = False,
    jump: float = SMALLEST_JUMP,
    progress: Progress = no_progress,
) -> Imported:
    """Derive owners from the maps in `depth`, or else in the folder's `depth/` or `disparity/`."""
    if depth is None:
        disparity = disparity or not (folder / "depth").is_dir()
        depth = folder / ("disparity" if (folder / "disparity").is_dir() and disparity else "depth")
    samples = list_samples(folder, masks)
    if not depth.is_dir():
        raise InputError(f"{depth}: no such folder of depth maps")
    maps = MaskFolder(depth).by_name
    tasks = [
        partial(_depth, output, sample, maps[name_key(sample.name)][0], disparity, jump)
        for sample in samples
        if name_key(sample.name) in maps
    ]
    return _run(tasks, len(samples) - len(tasks), depth, progress)


def import_instaorder(
    sources: Sequence[Path], output: Path, progress: Progress = no_progress
) -> Imported:
    """Label each border between two instances of which just one occludes the other.

    `sources` are the orders, the masks unless the folder has its own, and the folder of photos.
    """
    files = sorted(
        (path for path in sources if not path.is_dir()), key=lambda path: not is_order_file(path)
    )
    folders = [path for path in sources if path.is_dir()]
    if not files or not folders or len(sources) > 3:
        raise InputError("give InstaOrder's JSON, COCO's instances JSON, and the folder of photos")
    orders, *between, photos = files + folders
    masks = between[0] if between else None
    records = read_orders(orders)
    samples = list_samples(photos, masks)
    by_name = {name_key(sample.name): sample for sample in samples}
    by_id = {s.mask.entry.image_id: s for s in samples if s.mask and s.mask.entry}
    tasks = []
    for record in records:
        name = record.file_name and name_key(PureWindowsPath(record.file_name).stem)
        if sample := by_name.get(name) if name else by_id.get(record.image_id):
            tasks.append(partial(_instaorder, output, sample, record.occludes))
    return _run(tasks, len(records) - len(tasks), orders, progress)


def _run(
    tasks: Sequence[Callable[[], None]], left_out: int, source: Path, progress: Progress
) -> Imported:
    if not tasks:
        raise InputError(f"{source}: nothing in it matches the name of a photo")
    failures = [fault for fault in run_all(_attempt, tasks, None, progress, "Importing") if fault]
    return Imported(len(tasks) - len(failures), left_out, failures)


def _attempt(task: Callable[[], None]) -> str | None:
    try:
        task()
    except BownershipError as error:
        return str(error)
    return None


def _berkeley(
    output: Path, name: str, photo: Path, segmentations: list[Path], labels: list[Path]
) -> None:
    if not segmentations:
        raise InputError(f"{labels[0]}: has no .seg file from user {labels[0].parent.name}")
    # One user may have segmented both the colour and the grey photo.
    path = max(
        segmentations, key=lambda path: path.parent.parent.name == labels[0].parent.parent.name
    )
    with reading(path, ".seg file"):
        mask = read_seg(path).ids + 1  # 0 would mean "unlabelled"
    write_sample(output, name, photo, mask, [read_fg(label, mask.shape) for label in labels])


def _depth(output: Path, sample: Sample, path: Path, disparity: bool, jump: float) -> None:
    image, log_depth = sample.read(), read_log_depth(path, disparity)
    if not same_aspect(log_depth.shape, image.size):
        sizes = "{} x {}, which does not fit its image, {} x {}"
        raise InputError(f"{path}: is " + sizes.format(*log_depth.shape[::-1], *image.size))
    borders = image.borders
    truths = (
        [draw_truth_map(borders, *depth_jumps(borders, log_depth, jump))] if len(borders) else []
    )
    write_sample(output, sample.name, sample.photo, image.mask, truths)


def _instaorder(output: Path, sample: Sample, occludes: set[tuple[int, int]]) -> None:
    image = sample.read()
    claimed = [[(a, b) in occludes, (b, a) in occludes] for a, b in image.borders.side_ids.tolist()]
    claims = np.array(claimed, bool).reshape(-1, 2)
    truth = draw_truth_map(image.borders, (claims & ~claims[:, ::-1]).ravel())
    write_sample(output, sample.name, sample.photo, image.mask, [truth])
