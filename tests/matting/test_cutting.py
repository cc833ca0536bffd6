import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from bownership.geometry.regions import resized
from bownership.matting.band import find_band
from bownership.matting.cutting import Cutter
from bownership.matting.packed import packed
from tests.helpers import PHOTO, boxes, layered_scene, noise_mask, pixels


def cut(photo, layers, fill=False, unmix=True):
    """(N, H, W, 4), front first."""
    cutter = Cutter(packed(Image.fromarray(photo)), np.uint16(layers), fill, unmix)
    stack = np.zeros((layers.max() + 1, *photo.shape[:2], 4), np.uint8)
    for number, canvas in enumerate(stack):
        layer = cutter.cut(number)
        height, width, _ = layer.pixels.shape
        canvas[layer.top :, layer.left :][:height, :width] = layer.pixels
    return stack


def flattened(stack):
    flat = Image.new("RGBA", stack.shape[2:0:-1])
    for layer in stack[::-1]:
        flat.alpha_composite(Image.fromarray(layer))
    return np.asarray(flat)


def composite(seed, size=320):
    """A wavy piece of the sample over another piece, and its alpha."""
    rng, (y, x) = np.random.default_rng(seed), np.indices((size, size)) - size / 2
    waves = 12 * np.sin(rng.integers(3, 9) * np.arctan2(y, x) + seed)
    alpha = np.clip(0.5 + (100 + waves - np.hypot(y, x)) / 2, 0, 1)
    front, back = pixels(PHOTO)[:size, :size], pixels(PHOTO)[-size:, -size:, ::-1]
    return np.uint8(np.rint(back + alpha[..., None] * (front - back.astype(int)))), alpha


@pytest.mark.parametrize("seed", range(40))
def test_any_layers_flatten_to_any_photo(seed):
    rng, layers = np.random.default_rng(seed), noise_mask(seed) - 1
    shape = np.maximum(1, np.rint(np.multiply(layers.shape, rng.choice([0.5, 1, 2.3, 8]))))
    photo = rng.integers(0, 256, (*shape.astype(int), 3), np.uint8)
    flat = flattened(cut(photo, layers, fill=seed % 2, unmix=seed % 3))
    assert np.array_equal(flat[..., :3], photo) and flat[..., 3].min() == 255


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("enlarged", [False, True])
def test_soft_edges_halve_the_error_of_a_mask_at_an_eighth_of_the_size(seed, enlarged):
    photo, alpha = composite(seed, 400)
    mask = resized(alpha < 0.5, 50, 50)
    hard = resized(mask, *alpha.shape)
    soft = cut(photo, np.uint8(hard if enlarged else mask))[0, ..., 3] / 255
    assert np.abs(soft - alpha).sum() < 0.5 * np.abs(~hard - alpha).sum()


@pytest.mark.parametrize("seed", range(5))
def test_a_mask_at_full_size_is_not_taken_for_an_enlarged_one(seed):
    mask = layered_scene(seed, (800, 600))[1]
    assert find_band(mask, mask.shape).step == 1
    assert find_band(boxes((1, 100, 100, 300, 500), size=(800, 600)), mask.shape).step == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_drawing_with_an_exact_mask_keeps_its_outlines(seed):
    photo, mask = layered_scene(seed)
    layers = mask.max() - mask
    assert np.mean((cut(photo, layers)[..., 3] > 127).argmax(axis=0) != layers) < 0.002


@pytest.mark.parametrize("step", [1, 8])
def test_a_wire_one_pixel_wide_in_the_mask_stays(step):
    mask = boxes((0, 40, 0, 41, 100), ground=1)
    wire = resized(mask == 0, 100 * step, 100 * step)
    photo = np.where(wire[..., None], np.uint8([30, 30, 30]), np.uint8([150, 190, 240]))
    alpha = cut(photo, mask)[0, ..., 3] / 255
    assert alpha[wire].mean() > 0.85 and alpha[~wire].sum() < 0.15 * wire.sum()


def test_a_soft_edge_keeps_no_fringe_of_the_sky():
    alpha, tree, sky = composite(0)[1], np.array([20, 70, 20]), np.array([200, 220, 250])
    photo = np.uint8(np.rint(sky + alpha[..., None] * (tree - sky)))
    front = cut(photo, np.uint8(resized(alpha < 0.5, 40, 40)))[0]
    soft = (front[..., 3] > 60) & (front[..., 3] < 200)
    assert np.abs(front[soft, :3] - tree).mean() < 0.3 * np.abs(photo[soft] - tree).mean()


@pytest.mark.parametrize("seed", range(5))
def test_a_small_parallax_shows_no_holes_once_filled(seed):
    photo, mask = layered_scene(seed, (480, 360))

    def holes(fill):
        stack = cut(photo, mask.max() - mask, fill)
        moved = [np.roll(layer, 6 - number, axis=1) for number, layer in enumerate(stack)]
        return np.count_nonzero(flattened(np.array(moved))[:, 7:-7, 3] < 255)

    assert holes(fill=False) > 300 and holes(fill=True) == 0


def test_fill_has_the_layers_own_colour_and_goes_only_a_little_way():
    mask = boxes((0, 100, 60, 380, 260), ground=1, size=(480, 320))
    photo = np.where(mask[..., None], np.uint8([0, 0, 200]), np.uint8([250, 0, 0]))
    front, back = cut(photo, mask, fill=True)
    depth = ndimage.distance_transform_edt(mask == 0)
    assert np.abs(back[(depth > 2) & (depth < 11)] - np.array([0, 0, 200, 255])).max() < 8
    assert not back[depth > 15].any()
    assert np.array_equal(front, cut(photo, mask)[0])
