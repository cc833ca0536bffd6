"""Times `label`, `edges` and `segment`."""

import os
import sys
from functools import partial
from pathlib import Path

import numpy as np
from benchmark_inputs import STREET, arrays, berkeley, enlarged, linked_folder, mosaic
from PIL import Image
from skimage import color, filters, graph, segmentation
from timing import call, command, each, process, show

import bownership
from bownership.backbones.dinov2 import Dinov2Small
from bownership.datasets.listing import list_folder

REAL_MASKS = {
    "COCO, 0.3 MP": ("coco/000000293802.jpg", "coco/instances_polygons_crowd.json"),
    "YOLO, 0.3 MP": ("yolo/000000000113.jpg", "yolo/000000000113.txt"),
    "VOC, 0.2 MP": ("voc/2007_000063.jpg", "voc/2007_000063.png"),
    "LabelMe, 1 MP": ("labelme/apc2016_obj3.jpg", "labelme/apc2016_obj3.json"),
    "SAM, 2 MP": ("sam/truck.jpg", "sam/output1/truck"),
    "CVAT, 12 MP": STREET,
}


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
        "`edges PHOTO`": ["edges", photo, "-o", "a.npz"],
        "`demo`": ["demo"],
        "`export --to csv`": ["export", "a.json", "--to", "csv", "-o", "a.csv"],
        "`export --to psd`": ["export", "a.json", "--to", "psd", "-o", "a.psd"],
        "`segment PHOTO`": ["segment", photo, "-o", "a.png"],
        "`quality compare`": ["quality", "compare", photo, photo],
    }.items():
        show(name, command(*arguments, repeats=7), "the four imports", reference)


def formats(data):
    """Other tools' own files, whose shapes are drawn, ordered and repaired."""
    for name, files in REAL_MASKS.items():
        photo, mask = (data / "formats" / file for file in files)
        regions = bownership.label(photo, mask).traced.regions
        Image.fromarray(regions.paint(np.arange(1, len(regions) + 1, dtype=np.uint8))).save("m.png")
        ours, plain = (call(partial(bownership.label, photo, m)) for m in (mask, "m.png"))
        show(f"`label`, {name}", ours, "its regions in a PNG", plain)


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


def hard_masks(data):
    rng = np.random.default_rng(0)
    mask = np.asarray(
        Image.open(berkeley(data)[5][1]).resize((8000, 6000), Image.Resampling.NEAREST)
    )
    coloured = Image.fromarray(rng.integers(0, 256, (256, 3), np.uint8)[mask])
    for name in ("colours.png", "colours.jpg"):
        coloured.save(name, quality=85, compress_level=1)
    plain = command("label", "--mask", "colours.png")
    jpeg = command("label", "--mask", "colours.jpg")
    show("`label --mask`, a JPEG of 48 MP", jpeg, f"a PNG ({plain[1]:.0f} MB)", plain)
    cells = rng.integers(1, 200, (1000, 1000), np.uint8)
    Image.fromarray(cells.repeat(4, 0).repeat(4, 1)).save("busy.png")
    show("Refusing 2 million borders", command("label", "--mask", "busy.png", code=1))


def scaling(data):
    sizes = [((200, 1.2), (200, 12)), ((200, 4), (2000, 4)), ((2000, 4), (20000, 4))]
    for small, big in sizes:
        before, after = (each(bownership.label, [mosaic(*size)]) for size in (small, big))
        names = [f"{regions:,} regions, {pixels} MP" for regions, pixels in (big, small)]
        show(f"`label`, {names[0]}", after, f"{names[1]} ({before[1]:.0f} MB)", before)


def folders(data):
    folder = linked_folder(data, 1000)
    one = command("label", folder, "-o", "one", "--jobs", 1)
    two = command("label", folder, "-o", "two", "--jobs", 2)
    show("`label FOLDER`, 1,000 images", two, "one core", one)
    show("The same, all up to date", command("label", folder, "-o", "two"), "the first run", two)
    for verb in ("edges", "segment"):
        show(
            f"`{verb} FOLDER`, those 1,000",
            command(verb, folder, "-o", verb),
            "labelling them",
            two,
        )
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


def segmenting(data):
    photos = arrays((path,) for path in sorted((data / "bsds500/test/images").iterdir())[:20])
    reference = each(lambda photo: segmentation.felzenszwalb(photo, 500, 0.8, 500), photos)
    for name, work in {
        "`edges`": bownership.edges,
        "`segment`": bownership.segment,
        "`label`, photo alone": bownership.label,
    }.items():
        show(name, each(work, photos), "`felzenszwalb`", reference)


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
    for name, work in {"`edges`": bownership.edges, "`label`": bownership.label}.items():
        alone = each(partial(work, model="deep"), [row[:1] for row in images[:4]], 1)
        show(f"{name}, `deep`, photo alone", alone, "DINOv2 alone", forward)
    imports = process([sys.executable, "-c", "from transformers import Dinov2Model, Sam2Model"], 3)
    whole = command("label", berkeley(data, 1)[0][0], "--model", "deep", "--force", repeats=3)
    show("The same, as a command", whole, "importing its backbones", imports)


PARTS = (library, start, formats, large, hard_masks, scaling, folders, listing, segmenting, deep)
