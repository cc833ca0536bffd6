import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from bownership.detectors.layers import NumpyLayers, TorchLayers, colour_planes
from bownership.detectors.unet import EdgeUNet, run_unet
from bownership.networks.optimiser import initial_weights


def random_unet(seed):
    rng, widths = np.random.default_rng(seed), (4, 6, 8)
    weights = initial_weights(EdgeUNet(widths, {}).weight_shapes(), rng)
    return EdgeUNet(
        widths, {k: v + rng.normal(0, 0.1, v.shape).astype("f4") for k, v in weights.items()}
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_convolution_is_a_sum_of_correlations(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(*rng.integers(1, 200, 2), 2)).astype("f4")
    kernel = rng.normal(size=(3, 3, 2)).astype("f4")
    layers = NumpyLayers({"c": kernel.reshape(-1, 1), "c.bias": np.ones(1, "f4")})
    each = [ndimage.correlate(values[..., n], kernel[..., n], mode="constant") for n in (0, 1)]
    assert layers.conv("c", values)[..., 0] == pytest.approx(1 + sum(each), abs=1e-4)


def test_numpy_runs_the_network_that_pytorch_trained():
    torch = pytest.importorskip("torch", reason="needs the deep extra")
    model = random_unet(0)
    photo = Image.fromarray(np.random.default_rng(1).integers(0, 256, (24, 40, 3), np.uint8))
    layers = TorchLayers({name: torch.tensor(values) for name, values in model.weights.items()})
    batch = torch.tensor(colour_planes(photo)).permute(2, 0, 1)[None]
    trained = torch.pixel_shuffle(run_unet(layers, batch, 3), 2)[0].numpy()
    assert model.scores(photo, {}) == pytest.approx(trained, abs=1e-4)


@pytest.mark.parametrize("size", [(1, 1), (16, 17), (18, 19), (33, 100)])
def test_the_scores_have_the_photos_size(size):
    assert random_unet(0).scores(Image.new("RGB", size), {}).shape == (4, *size[::-1])
