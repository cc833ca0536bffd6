import numpy as np
import pytest
from PIL import Image

import bownership
from tests.helpers import MASK, PHOTO, pixels


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
@pytest.mark.parametrize("step", [1, 2])
def test_openraster_flattens_to_the_photo_in_another_reader(tmp_path, step):
    import pyora

    result = bownership.label(PHOTO, pixels(MASK)[::step, ::step])
    bownership.export(result, "ora", tmp_path / "a.ora")
    layers = list(pyora.Project.load(str(tmp_path / "a.ora")).iter_layers)
    assert [layer.name for layer in layers] == [
        result.name(region) for region in result.layers().order[::-1]
    ]
    flat = Image.new("RGBA", result.size)
    for layer in layers:
        flat.alpha_composite(layer.get_image_data(raw=True), layer.offsets)
    assert np.array_equal(flat, Image.fromarray(pixels(PHOTO)).convert("RGBA"))
