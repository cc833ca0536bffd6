import pytest

import bownership
from bownership.backbones.dinov2 import Dinov2Small
from bownership.backbones.runtime import Runtime
from bownership.files.images import read_photo
from bownership.segmenters.table import SEGMENTERS
from tests.helpers import MASK, PHOTO, claims, owners


def test_a_local_copy_gives_the_hubs_results_wherever_the_model_goes(backbone, folder, tmp_path):
    result = bownership.label(PHOTO, MASK, "deep")
    assert {(3, 2), (5, 3), (5, 2)} <= claims(result)
    backbone.network().save_pretrained(tmp_path / "copy")
    local = bownership.load_model("deep", tmp_path / "copy", "cpu")
    assert owners(bownership.label(PHOTO, MASK, local)) == owners(result)


@pytest.mark.parametrize(
    "use",
    [
        lambda model, folder: bownership.label(PHOTO, MASK, model),
        lambda model, folder: bownership.label(PHOTO, None, model),
        lambda model, folder: bownership.label_folder(folder, folder / "out", model),
        lambda model, folder: bownership.evaluate(folder, model),
        lambda model, folder: bownership.train(folder, start=model),
    ],
)
def test_a_model_keeps_the_backbone_that_it_was_given(folder, use):
    with pytest.raises(bownership.ModelError, match=r"missing: is not a folder with config\.json"):
        use(bownership.load_model("deep", folder / "missing"), folder)


def test_photos_in_one_batch_get_their_own_features(backbone):
    photos = [read_photo(PHOTO.with_stem(name)).image for name in ("camera", "coffee", "astronaut")]
    for photo, found in zip(photos, backbone.features(photos, 40), strict=True):
        assert found.grid == pytest.approx(backbone.features([photo], 40)[0].grid, abs=1e-2)
        assert (found.layers, found.width) == (3, 384)


def test_another_network_is_refused(backbone, tmp_path):
    from transformers import Dinov2Config, Dinov2Model

    Dinov2Model(Dinov2Config(hidden_size=12, num_hidden_layers=1)).save_pretrained(tmp_path)
    with pytest.raises(bownership.ModelError, match="is not a copy of facebook/dinov2-small"):
        Dinov2Small(Runtime(tmp_path)).network()


def test_the_device_can_be_chosen(backbone, cli):
    arguments = ("label", PHOTO, "--mask", MASK, "--model", "deep", "--device")
    cli(*arguments, "cpu")
    assert "finds no cuda:99; --device can be" in cli.fails(*arguments, "cuda:99")
    assert "--device must be" in cli.fails(*arguments, "gpu")
    with pytest.raises(bownership.InputError, match="`device=` must be"):
        bownership.load_model("deep", device="gpu")


def test_only_what_runs_a_backbone_needs_one_process(backbone):
    users = [bownership.load_model("deep"), SEGMENTERS["deep"], bownership.load_model("fast")]
    assert [user.prepare_run(4) for user in users] == [1, 1, 4]
