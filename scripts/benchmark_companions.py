"""Times `quality` and `search`."""

import itertools
from pathlib import Path

import numpy as np
from benchmark_inputs import berkeley, enlarged
from PIL import Image
from skimage import metrics
from timing import call, command, show

from bownership import quality
from bownership.files.images import read_photo
from bownership.metrics.ssim import grey, ssim
from bownership.quality.measures import uqi
from bownership.search import Index, build_index
from bownership.search.store import Row, open_store


def measuring(data):
    paths = [
        data / "quality/live" / name for name in ("refimgs/lighthouse.png", "fastfading/img93.png")
    ]
    pair = [grey(read_photo(path).image) for path in paths]
    reference = call(lambda: metrics.structural_similarity(*pair))
    show("SSIM", call(lambda: ssim(*pair)), "scikit-image's SSIM", reference)
    show("The universal index", call(lambda: uqi(*pair)), "scikit-image's SSIM", reference)
    show(
        "`quality.compare`", call(lambda: quality.compare(*paths)), "scikit-image's SSIM", reference
    )
    enlarged(data, (4243, 2829))
    large = grey(read_photo("large.jpg").image)
    reference = call(lambda: metrics.structural_similarity(large, large), 1)
    ours = call(lambda: quality.compare("large.jpg", "large.jpg"), 1)
    show("The same, 12 MP", ours, "scikit-image's SSIM", reference)
    for (photo, _), level in itertools.product(berkeley(data, 10), (10, 40, 90)):
        Path("sources", str(level)).mkdir(parents=True, exist_ok=True)
        Image.open(photo).save(f"sources/{level}/{photo.name}", quality=level)
    show(
        "`quality map`, 10 photos from 3 sources", command("quality", "map", "sources", "-o", "map")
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


PARTS = (measuring, searching)
