"""Times every command and library call beside a reference, in one run, with peak memory.

Usage: python scripts/benchmark.py DATA [PART...]

The parts are the functions listed in PARTS; with none named, all run. It needs Linux or macOS.
"""

import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import color, filters, graph, metrics, segmentation

import bownership
from bownership import quality
from bownership.backbones.dinov2 import Dinov2Small
from bownership.datasets.listing import list_folder
from bownership.exports.format import FolderExport
from bownership.exports.table import EXPORTS
from bownership.files.images import read_photo
from bownership.metrics.ssim import grey
from bownership.quality.measures import uqi
from bownership.search import Index, build_index
from bownership.search.store import Row, open_store

COMMAND = [Path(sys.executable).with_name("bownership")]
# A child's peak memory starts at its parent's, so a small Python starts and measures each command.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - started, peak / (1e6 if sys.platform == "darwin" else 1e3))
"""


def call(work, repeats=5, items=1):
    """Median seconds for each item, and the peak of NumPy's and Python's memory in MB."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds) / items, peak


def each(work, rows, repeats=3):
    def run():
        for row in rows:
            work(*row)

    return call(run, repeats, len(rows))


def process(command, repeats=1):
    """Median seconds, and the peak resident memory of its largest process in MB."""
    launch = [sys.executable, "-c", LAUNCHER, *map(str, command)]
    runs = [subprocess.check_output(launch).split() for _ in range(repeats)]
    return tuple(np.median(np.array(runs, float), axis=0))


def command(*arguments, repeats=1):
    return process([*COMMAND, *arguments], repeats)


def show(name, ours, reference="", theirs=None):
    cells = [name, f"{1000 * ours[0]:,.1f} ms", f"{ours[1]:,.0f} MB" * bool(ours[1]), reference]
    cells += [f"{1000 * theirs[0]:,.1f} ms", f"{ours[0] / theirs[0]:.2f}"] if theirs else ["", ""]
    print("|", " | ".join(cells), "|", flush=True)


def berkeley(data, count=None):
    masks = sorted((data / "berkeley/test/masks").iterdir())[:count]
    return [(data / "berkeley/test/images" / f"{mask.stem}.jpg", mask) for mask in masks]


def arrays(files):
    return [[np.asarray(Image.open(path)) for path in pair] for pair in files]


def mosaic(regions, megapixels):
    """A photo and a mask of wavy tiles."""
    height = round((megapixels * 1e6 * 3 / 4) ** 0.5)
    y, x = np.ogrid[:height, : height * 4 // 3]
    side = (megapixels * 1e6 / regions) ** 0.5
    row, column = y / side + 0.2 * np.sin(x / side * 2.3), x / side + 0.2 * np.sin(y / side * 1.7)
    mask = ((row + 1).astype(np.int32) * 1000 + (column + 1).astype(np.int32) + 1000).astype(
        np.int32
    )
    return np.random.default_rng(0).integers(0, 256, (mask.max() + 1, 3), np.uint8)[mask], mask


def enlarged(data, size):
    """A Berkeley photo and mask at that size, with grain so that the JPEG is not trivial."""
    [(photo, mask)] = berkeley(data, 1)
    large = np.asarray(Image.open(photo).resize(size), np.int16)
    large = large + np.random.default_rng(0).integers(-4, 5, large.shape, np.int16)
    Image.fromarray(large.clip(0, 255).astype(np.uint8)).save("large.jpg", quality=92)
    Image.open(mask).resize(size, Image.Resampling.NEAREST).save("large.png")


def library(data):
    def region_graph(photo, mask):
        graph.rag_boundary(mask, filters.sobel(color.rgb2gray(photo)))

    images = arrays(berkeley(data))
    reference = each(region_graph, images)
    show("`label` on arrays", each(bownership.label, images), "`rag_boundary`", reference)
    show(
        "The same, mask alone",
        each(lambda _, mask: bownership.label(None, mask), images),
        "`rag_boundary`",
        reference,
    )
    show(
        "The same, `paper`",
        each(lambda *pair: bownership.label(*pair, "paper"), images),
        "`rag_boundary`",
        reference,
    )


def start(data):
    [(photo, mask)] = berkeley(data, 1)
    reference = process([sys.executable, "-c", "import numpy, scipy.ndimage, PIL.Image, typer"], 7)
    for name, arguments in {
        "`--help`": ["--help"],
        "`label PHOTO --mask`": ["label", photo, "--mask", mask, "-o", "a.json"],
        "`label PHOTO`": ["label", photo, "-o", "b.json"],
        "`demo`": ["demo"],
        "`export --to csv`": ["export", "a.json", "--to", "csv", "-o", "a.csv"],
        "`segment PHOTO`": ["segment", photo, "-o", "a.png"],
        "`quality compare`": ["quality", "compare", photo, photo],
    }.items():
        show(name, command(*arguments, repeats=7), "the four imports", reference)


def large(data):
    enlarged(data, (4243, 2829))
    decoding = call(lambda: arrays([("large.jpg", "large.png")]))
    show(
        "`label`, 12 MP files",
        call(lambda: bownership.label("large.jpg", "large.png")),
        "decoding",
        decoding,
    )
    show(
        "The same, as a command",
        command("label", "large.jpg", "--mask", "large.png", repeats=3),
        "decoding",
        decoding,
    )
    for to, each_export in EXPORTS.items():
        ending = "" if isinstance(each_export, FolderExport) else each_export.kind.endings[0]
        for fill in (False, True)[: 1 + (to == "ora")]:
            outputs = (f"{to}{fill}{number}{ending}" for number in itertools.count())

            def export(to=to, fill=fill, outputs=outputs):
                bownership.export("large.ownership.json", to, next(outputs), fill=fill)

            name = f"`export --to {to}{' --fill' * fill}`, 12 MP"
            show(name, call(export, 3), "decoding", decoding)
    decoding = call(lambda: arrays([("large.jpg",)]))
    for name, work in {"`edges`": bownership.edges, "`label`": bownership.label}.items():
        show(
            f"{name}, 12 MP photo alone",
            call(lambda w=work: w("large.jpg"), 3),
            "decoding",
            decoding,
        )
    enlarged(data, (6000, 4000))
    decoding = call(lambda: arrays([("large.jpg",)]))
    show(
        "`segment`, 24 MP file",
        call(lambda: bownership.segment("large.jpg"), 3),
        "decoding",
        decoding,
    )


def scaling(data):
    sizes = [((200, 1.2), (200, 12)), ((200, 4), (2000, 4)), ((2000, 4), (20000, 4))]
    for small, big in sizes:
        before, after = (each(bownership.label, [mosaic(*size)]) for size in (small, big))
        names = [f"{regions:,} regions, {pixels} MP" for regions, pixels in (big, small)]
        show(f"`label`, {names[0]}", after, f"{names[1]} ({before[1]:.0f} MB)", before)


def linked_folder(data, count):
    folder, files = Path(f"folder{count}"), berkeley(data)
    for number in range(count):
        for part, path in zip(("images", "masks"), files[number % len(files)], strict=True):
            (folder / part).mkdir(parents=True, exist_ok=True)
            (folder / part / f"{number}{path.suffix}").symlink_to(path)
    return folder


def folders(data):
    folder = linked_folder(data, 1000)
    one = command("label", folder, "-o", "one", "--jobs", 1)
    two = command("label", folder, "-o", "two", "--jobs", 2)
    show("`label FOLDER`, 1,000 images", two, "one core", one)
    show("The same, all up to date", command("label", folder, "-o", "two"), "the first run", two)
    many = command("label", linked_folder(data, 10000), "-o", "many")
    show("`label FOLDER`, 10,000 images", many, "1,000 images", two)
    for to in ("pairs", "order", "coco", "cvat"):
        exporting = command("export", "many", "--to", to, "-o", to)
        show(f"`export --to {to}`, those 10,000", exporting, "labelling them", many)


def listing(data):
    """An Ultralytics tree. Listing opens none of its files, so they may be empty."""
    for number in range(100_000):
        for part, ending in (("images", "jpg"), ("labels", "txt")):
            path = Path("tree", part, f"split{number % 4}", f"{number:012}.{ending}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    walk = call(lambda: [Path(up, n) for up, _, names in os.walk("tree") for n in names], 3)
    show(
        "Listing 100,000 photos and masks",
        call(lambda: list_folder(Path("tree")), 3),
        "`os.walk`",
        walk,
    )


def learning(data):
    for name, arguments in {
        "`train`, 100 images": ["train", data / "berkeley/train", "-o", "a.npz"],
        "`evaluate`, 313 images": ["evaluate", data / "nyu/test"],
    }.items():
        show(name, command(*arguments), "`--jobs 1`", command(*arguments, "--jobs", 1))


def deep(data):
    import torch

    backbone, images = Dinov2Small(), arrays(berkeley(data, 10))
    batches = [
        [torch.from_numpy(backbone.pixels(Image.fromarray(photo))[None])] for photo, _ in images
    ]
    forward = each(torch.inference_mode()(backbone.network()), batches)
    show(
        "`label`, `deep`",
        each(lambda *pair: bownership.label(*pair, "deep"), images),
        "DINOv2 alone",
        forward,
    )


def segmenting(data):
    photos = arrays((path,) for path in sorted((data / "bsds500/test/images").iterdir())[:20])
    reference = each(lambda photo: segmentation.felzenszwalb(photo, 500, 0.8, 500), photos)
    for name, work in {
        "`edges`": bownership.edges,
        "`segment`": bownership.segment,
        "`label`, photo alone": bownership.label,
    }.items():
        show(name, each(work, photos), "`felzenszwalb`", reference)


def measuring(data):
    paths = [
        data / "quality/live" / name for name in ("refimgs/lighthouse.png", "fastfading/img93.png")
    ]
    pair = [grey(read_photo(path).image) for path in paths]
    reference = call(lambda: metrics.structural_similarity(*pair))
    show("The universal index", call(lambda: uqi(*pair)), "scikit-image's SSIM", reference)
    show(
        "`quality.compare`", call(lambda: quality.compare(*paths)), "scikit-image's SSIM", reference
    )


def searching(data):
    """The index is 200 real photos, and copies of their features with noise added."""
    rng, folder = np.random.default_rng(0), data / "bsds500/test/images"
    for method in ("combined", "regions", "learned"):
        build_index(folder, method, method)
        index = Index(method)
        query = index.method.describe(read_photo(berkeley(data, 1)[0][0]).image)
        with open_store(Path(method)) as store:
            real = list(
                zip(
                    store.vectors(),
                    store.thumbnails(),
                    map(store.detail, store.paths()),
                    strict=True,
                )
            )
            store.update(
                Row(
                    f"{n}",
                    "",
                    real[n % 200][0] * rng.uniform(0.7, 1.3, len(real[0][0])),
                    *real[n % 200][1:],
                )
                for n in range(50_000 - 200)
            )
            store.set_prepared(index.method.prepare(store.vectors()))
        index = Index(method)
        show(f"A query of 50,000, `{method}`", call(lambda i=index, q=query: i.rank(q, 20)))
        show(
            "The same, as a command", command("search", method, berkeley(data, 1)[0][0], repeats=3)
        )


PARTS = (
    library,
    start,
    large,
    scaling,
    folders,
    listing,
    learning,
    segmenting,
    measuring,
    searching,
    deep,
)

if __name__ == "__main__":
    data, scratch = Path(sys.argv[1]).resolve(), tempfile.mkdtemp()
    os.chdir(scratch)
    print("| Work | Time | Memory | Reference | Its time | Ratio |\n|---|--:|--:|---|--:|--:|")
    try:
        for part in PARTS:
            if part.__name__ in (sys.argv[2:] or [part.__name__]):
                part(data)
    finally:
        shutil.rmtree(scratch)
