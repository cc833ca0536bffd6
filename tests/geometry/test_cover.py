import numpy as np
import pytest

from bownership.geometry.cover import Cutout, find_cover
from bownership.geometry.overlaps import NOTHING, visible_shapes

SIZE = (30, 40)


def random_shapes(seed):
    """Of one to three cutouts each, which may overlap each other and the frame."""
    rng = np.random.default_rng(seed)
    shapes, stack = [], np.zeros((rng.integers(1, 9), 90, 100), bool)
    for plane in stack:
        shapes.append([])
        for _ in range(rng.integers(1, 4)):
            inside = rng.random(rng.integers(1, 20, 2)) < 0.8
            top, left = rng.integers(-20, 40, 2).tolist()
            plane[top + 30 :, left + 30 :][: len(inside), : inside.shape[1]] |= inside
            shapes[-1].append(Cutout(inside, left, top))
    return shapes, stack[:, 30:60, 30:70]


@pytest.mark.parametrize("seed", range(30))
def test_a_cover_holds_what_a_stack_of_masks_does(seed):
    shapes, stack = random_shapes(seed)
    cover = find_cover(shapes, SIZE)
    assert np.array_equal(cover.shapes.toarray()[cover.cells].transpose(2, 0, 1), stack)
    assert np.array_equal(cover.areas, stack.sum(axis=(1, 2)))
    for first, second, shared in zip(*cover.overlaps, strict=True):
        assert shared == np.sum(stack[first] & stack[second])


@pytest.mark.parametrize("seed", range(30))
def test_without_a_photo_the_higher_and_then_the_smaller_shape_shows(seed):
    shapes, stack = random_shapes(seed)
    z = np.random.default_rng(seed).integers(2, size=len(stack))
    painted = np.full(SIZE, NOTHING)
    for number in np.lexsort((-stack.sum(axis=(1, 2)), z)):
        painted[stack[number]] = number
    cover = find_cover(shapes, SIZE)
    assert np.array_equal(visible_shapes(cover, z)[cover.cells], painted)


def test_there_may_be_more_cells_than_16_bits_hold():
    bits = [np.arange(1 << 17).reshape(256, 512) >> n & 1 > 0 for n in range(17)]
    cover = find_cover(([Cutout(inside)] for inside in bits), (256, 512))
    assert len(np.unique(cover.cells)) == 1 << 17
