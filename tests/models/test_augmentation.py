import numpy as np
import pytest
from PIL import Image

from bownership.core.example import Example
from bownership.core.targets import Targets
from bownership.geometry.borders import trace_borders
from bownership.models import augmentation
from bownership.models.object_masks import REST, object_mask, whole_objects
from tests.helpers import layered_scene


@pytest.mark.parametrize("seed", range(12))
def test_an_object_mask_keeps_some_regions_about_where_they_were(seed):
    mask = layered_scene(seed, (480, 320), shapes=7)[1]
    rough = object_mask(mask, np.ones(9), np.random.default_rng(seed))
    assert REST in rough
    assert np.sum((rough != REST) & (rough != mask)) <= 0.15 * np.sum(rough != REST)


@pytest.mark.parametrize("seed", range(4))
def test_views_of_any_kind_of_mask_have_the_true_owners(seed):
    """Here the brighter region is in front, which the views' own cues can check."""
    mask = layered_scene(seed, (480, 320), shapes=4)[1]
    borders = trace_borders(mask)
    ones, first_owns = np.ones(len(borders)), np.greater(*borders.side_ids.T)
    photo = Image.fromarray(40 * mask).convert("RGB")
    example = Example(borders, photo, Targets(1.0 * first_owns, ones, ones, ones))
    views = augmentation.make_views(example, ["colour", "unlabelled"], 12, np.random.default_rng(0))
    assert 2 <= sum(view.cues.tables["region", "unlabelled"].any() for view in views) <= 10
    agreement = []
    for view in views:
        first, second = view.cues.tables["even", "colour"][1].reshape(-1, 2).T
        clear = (view.targets.owner_weight > 0) & (np.abs(first - second) > 0.05)
        agreement += list(((first > second) == view.targets.first_owns)[clear])
    assert np.mean(agreement) > 0.97


def test_regions_that_meet_at_length_without_an_occlusion_are_one_object():
    mask = np.repeat([[1, 2, 3, 0, 4]], 300, axis=0).repeat(90, axis=1)
    mask[:3, 87:93] = 5  # its borders are too short to say
    borders = trace_borders(mask, unlabelled=0)
    ones = np.ones(len(borders))
    occludes = np.array([sorted(ids) == [2, 3] for ids in borders.side_ids.tolist()], float)

    def together(weight):
        objects = whole_objects(borders, Targets(ones, ones, occludes, weight * ones))
        return sorted(sorted(borders.regions.ids[objects == n].tolist()) for n in set(objects))

    assert together(1) == [[0], [1, 2], [3], [4], [5]]
    assert len(together(0)) == 6
