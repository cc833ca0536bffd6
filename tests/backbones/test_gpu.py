import numpy as np
import pytest

import bownership
from tests.helpers import MASK, PHOTO, claims


@pytest.fixture
def devices(backbone):
    import torch

    if not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    return "cuda", "cpu"


def test_a_gpu_gives_the_processors_owners(devices):
    gpu, cpu = (
        bownership.label(PHOTO, MASK, bownership.load_model("deep", device=on)) for on in devices
    )
    assert claims(gpu) == claims(cpu)


def test_a_gpu_gives_the_processors_edges(devices):
    gpu, cpu = (
        bownership.edges(PHOTO, bownership.load_edge_model("deep", device=on)) for on in devices
    )
    assert np.abs(gpu.edge - cpu.edge).sum() < 0.2 * cpu.edge.sum()


def test_a_folder_in_batches_gives_the_owners_of_single_photos(devices, folder):
    model = bownership.load_model("deep", device="cuda")
    assert bownership.label_folder(folder, folder / "out", model).done == 3
    batched = bownership.load(folder / "out/coffee.json")
    assert claims(batched) == claims(bownership.label(PHOTO, MASK, model))
