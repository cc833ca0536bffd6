import csv
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from skimage.metrics import structural_similarity

from bownership import quality
from bownership.metrics.ssim import ssim
from bownership.quality import blockwise, measures
from tests.helpers import PHOTO, pixels


def noisy_pair(seed, shape):
    """With flat and black patches, where the formulas divide by zero."""
    rng = np.random.default_rng(seed)
    first = rng.integers(0, 256, shape)
    second = np.clip(first + rng.integers(-30, 30, shape), 0, 255)
    first[:10, :10], second[:9, :9], first[-9:, -9:], second[-9:, -9:] = 50, 80, 0, 0
    return first.astype(np.uint8), second.astype(np.uint8)


def windows(pair, side):
    for y, x in np.ndindex(pair[0].shape[0] - side + 1, pair[0].shape[1] - side + 1):
        yield [image[y : y + side, x : x + side].astype(float) for image in pair]


@pytest.mark.parametrize("seed", range(3))
def test_the_universal_index_matches_a_loop(seed):
    pair, values = noisy_pair(seed, (22, 19)), []
    for a, b in windows(pair, 8):
        spread, level = a.var() + b.var(), a.mean() ** 2 + b.mean() ** 2
        structure = 2 * ((a - a.mean()) * (b - b.mean())).mean() / spread if spread else 1
        values.append(structure * (2 * a.mean() * b.mean() / level if level else 1))
    assert measures.uqi(*pair) == pytest.approx(np.mean(values))


@pytest.mark.parametrize("shape", [(11, 11), (26, 27), (12, 90), (300, 200)])
def test_ssim_is_scikit_images(shape):
    pair = noisy_pair(0, shape)
    theirs = structural_similarity(*pair, gaussian_weights=True, use_sample_covariance=False)
    assert ssim(*pair) == pytest.approx(theirs, abs=1e-9)


def test_the_information_weighted_mse_matches_a_loop():
    def weighted(image):
        events = [round(255 * (np.exp(v / 255) - 1) / (np.e - 1)) for v in image.ravel().tolist()]
        counts = Counter(events)
        return image.ravel() * np.log2([image.size / counts[event] for event in events])

    first, second = noisy_pair(0, (22, 19))
    assert measures.imse(first, second) == pytest.approx(
        np.mean((weighted(first) - weighted(second)) ** 2)
    )


@pytest.mark.parametrize("step", [1, 40])  # the second makes many values equal
def test_the_blockwise_errors_match_a_loop(step):
    kernel = np.einsum("i,j,k", [-1, 2, -1], [1, 2, 1], [1, 2, 1]) / 16
    pair, errors = [each // step * step for each in noisy_pair(0, (20, 19, 3))], []
    for a, b in windows(pair, 3):
        edges = sum(abs((np.moveaxis(kernel, 0, axis) * (a - b)).sum()) for axis in range(3))
        scale, levels = max(1, a.std()), len(np.unique(a)) - len(np.unique(b))
        errors.append([(a.std() - b.std()) ** 2 / scale, edges / (3 * scale), levels**2])
    assert blockwise.mean_errors(*pair) == pytest.approx(np.mean(errors, axis=0), rel=1e-4)


def test_strips_do_not_change_the_result(monkeypatch):
    pair = noisy_pair(0, (200, 30, 3))
    whole = quality.compare(*pair)
    monkeypatch.setattr("bownership.metrics.ssim._STRIP_PIXELS", 1)
    assert quality.compare(*pair) == pytest.approx(whole)


def test_the_command_gives_json_for_equal_images_and_refuses_other_sizes(cli):
    [same] = cli.json("quality", "compare", PHOTO, PHOTO)
    assert [same[name] for name in ("mse", "psnr", "ssim", "uqi", "blockwise")] == [
        0,
        None,
        1,
        1,
        1,
    ]
    assert "camera.jpg: is 512 x 512" in cli.fails(
        "quality", "compare", PHOTO, PHOTO.with_stem("camera")
    )


def test_mse_and_ssim_match_the_published_values(data):
    folder = data / "quality/einstein"
    for row in csv.DictReader((folder / "published.csv").read_text().splitlines()):
        found = quality.compare(folder / "einstein.gif", folder / row["image"])
        assert found["mse"] == pytest.approx(float(row["mse"]), abs=0.5)
        assert found["ssim"] == pytest.approx(float(row["ssim"]), abs=0.001)
    folder = data / "quality/live"
    for row in csv.DictReader((folder / "scores.csv").read_text().splitlines()):
        greys = (
            Image.fromarray(pixels(folder / row[side])).convert("L")
            for side in ("reference", "distorted")
        )
        halves = [np.asarray(grey.convert("F").reduce(2), float) for grey in greys]
        assert ssim(*halves) == pytest.approx(float(row["published_ssim"]), abs=0.002)
