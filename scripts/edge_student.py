"""Teaches the `fast` edge model to give what `deep` gives."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from backbone_cache import cached
from synthetic_scenes import synthetic_example

from bownership.backbones.runtime import half_precision
from bownership.cues.picture import standard_size
from bownership.detectors.contours import EDGE, TOWARD, from_scores, target_maps
from bownership.detectors.fitting import contour_loss, minimise
from bownership.detectors.head import run_head
from bownership.detectors.layers import TorchLayers, colour_planes
from bownership.detectors.training import EdgeExample, training_grids
from bownership.detectors.unet import EdgeUNet, run_unet
from bownership.detectors.views import placed_targets, random_placement, view_size
from bownership.files.atomic import write_atomically
from bownership.files.images import read_photo
from bownership.networks.optimiser import initial_weights
from bownership.search.duplicates import near_duplicates
from bownership.search.method import thumbnail
from bownership.workers import with_progress

WIDTHS = (16, 32, 64, 96, 128)
BATCH, DECAY = 3, 0.05
SYNTHETIC_SCENES = 200
# How often each photo is drawn.
REPEATS = {"berkeley": 3, "bsds": 3, "nyu": 0.4, "corel": 1}
# Steps, the rate, and how often each drawing is drawn. Below 1, their edges stay faint.
PHASES = [(6000, 2.5e-3, 0.6), (1200, 1e-3, 3), (2400, 1.5e-3, 1.5)]


def corel_photos(data, cache):
    """Those that are no near-duplicate of a test photo. Only this reads the test folders."""
    photos, listing = sorted((data / "corel1k").glob("*.jpg")), cache / "corel-left-out.json"
    if not listing.exists():
        every = photos + sorted(data.glob("*/test/images/*.jpg"))
        groups = near_duplicates(np.array([thumbnail(read_photo(p).image).ravel() for p in every]))
        rows = [row for group in groups if max(group) >= len(photos) for row in group]
        names = [every[row].name for row in rows if row < len(photos)]
        write_atomically(listing, json.dumps(names).encode())
    left_out = json.loads(listing.read_text())
    return [standard_size(read_photo(path).image) for path in photos if path.name not in left_out]


def synthetic_examples():
    """Flat drawings, which no photo is like."""
    for example in filter(None, map(synthetic_example, range(SYNTHETIC_SCENES))):
        photo = standard_size(example.photo)
        yield EdgeExample(photo, target_maps(example.borders, example.targets, photo.size))


def pseudo_labelled(teacher, photos, cache, progress):
    """Each photo with the teacher's maps as its targets."""
    device = teacher.backbones[0].network().device
    layers = TorchLayers({k: torch.tensor(v, device=device) for k, v in teacher.weights.items()})

    def targets(photo):
        grids = [grid[None].float() for grid in training_grids(teacher, photo)]
        with torch.no_grad(), half_precision(device):
            planes = torch.tensor(colour_planes(photo)[None], device=device)
            maps = from_scores(run_head(layers, planes, grids)[0].float().cpu().numpy())
        maps[TOWARD] *= maps[EDGE]
        return np.concatenate([maps, np.ones_like(maps[:1])], dtype=np.float16)

    return [
        EdgeExample(photo, cached(cache / teacher.digest, photo.tobytes(), partial(targets, photo)))
        for photo in with_progress(photos, len(photos), progress, "Labelling")
    ]


def recoloured(photos):
    """Another exposure, colour, sharpness and noise. It is quicker than `random_quality`."""

    def noise(spread, channels=1):
        return spread * torch.randn(len(photos), channels, 1, 1, device=photos.device)

    photos = (photos + 2) * (noise(0.15) + noise(0.06, 3)).exp() - 2 + noise(0.15)
    grey = photos.mean(1, keepdim=True)
    photos = grey + (photos - grey) * (1 + noise(0.3)).clamp(min=0) * (noise(1) > -1.7)
    blurred = photos.clone()
    across, down = photos[..., 1:-1, :], photos[..., 1:-1]
    blurred[..., 1:-1, 1:-1] = (
        across[..., 2:] + across[..., :-2] + down[..., 2:, :] + down[..., :-2, :]
    ) / 4
    photos = photos + (0.5 + noise(0.7)).clamp(-0.8, 2) * (photos - blurred)
    return (photos + noise(0.04).clamp(min=0) * torch.randn_like(photos[:1])).clamp(-2, 2)


def teach(teacher, sets, data, cache, progress):
    device, rng = teacher.backbones[0].network().device, np.random.default_rng(0)
    photos = {name: [each.photo for each in examples] for name, examples in sets.items()}
    photos["corel"] = corel_photos(data, cache)
    labelled = {
        name: pseudo_labelled(teacher, each, cache, progress) for name, each in photos.items()
    }
    labelled["synthetic"] = list(synthetic_examples())
    examples = [each for group in labelled.values() for each in group]
    sizes = np.array([view_size(each.photo.size) for each in examples])

    def view(example, size):
        maps = np.concatenate([example.targets, np.moveaxis(colour_planes(example.photo), 2, 0)])
        placement = random_placement(example.photo.size, rng)
        return placed_targets(torch.from_numpy(maps).to(device)[None], placement[None], size)

    def loss(odds, layers, step):
        size = sizes[rng.choice(len(odds), p=odds / odds.sum())]
        chance = odds * (sizes == size).all(axis=1)
        chosen = rng.choice(len(odds), BATCH, p=chance / chance.sum())
        batch = torch.cat([view(examples[number], size.tolist()) for number in chosen])
        seen = recoloured(batch[:, -3:]).contiguous(memory_format=torch.channels_last)
        with half_precision(device):
            scores = run_unet(layers, seen, len(WIDTHS))
        rows = np.s_[:, :, step % 2 :: 2]  # half of them teach as much, in half the time
        scores = torch.pixel_shuffle(scores.contiguous(), 2)[rows].float()
        return contour_loss(scores, batch[:, :-3][rows], edge_weight=1)

    student = EdgeUNet(WIDTHS, {})
    weights = initial_weights(student.weight_shapes(), rng)
    for steps, rate, drawings in PHASES:
        repeats = [REPEATS.get(name, drawings) for name in labelled]
        odds = np.repeat(repeats, [*map(len, labelled.values())])
        weights = minimise(partial(loss, odds), weights, device, steps, rate, DECAY, 0, progress)
    return replace(student, weights=weights)
