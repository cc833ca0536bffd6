"""Pictures whose alpha is known: one photo's texture, in some shape, over another's."""

import io

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

NEAREST, BOX, BICUBIC = Image.Resampling.NEAREST, Image.Resampling.BOX, Image.Resampling.BICUBIC


def texture(rng, photos, size):
    """A part of a photo. Enlarged, it is as smooth as a large photo is."""
    photo = Image.open(photos[rng.integers(len(photos))]).convert("RGB")
    zoom = max(np.exp(rng.uniform(0, 2)), size / min(photo.size))
    left, top = rng.random(2) * np.maximum(np.subtract(photo.size, size / zoom + 1e-3), 0)
    box = (left, top, min(left + size / zoom, photo.width), min(top + size / zoom, photo.height))
    return np.asarray(photo.resize((size, size), BICUBIC, box), np.float32)


def drawn_region(rng, masks, size, step):
    """The outlines that people drew, at up to twice the coarse mask's scale."""
    mask = np.asarray(Image.open(masks[rng.integers(len(masks))]))
    side = min(min(mask.shape), round(size / max(1, step * rng.uniform(0.15, 1.5))))
    y, x = np.argwhere(np.diff(mask))[rng.integers(np.count_nonzero(np.diff(mask)))]
    top, left = np.clip([y - side // 2, x - side // 2], 0, np.subtract(mask.shape, side))
    inside = mask[top : top + side, left : left + side] == mask[y, x]
    smooth = Image.fromarray(ndimage.gaussian_filter(inside.astype(np.float32), 0.7))
    return np.asarray(smooth.resize((2 * size, 2 * size), BICUBIC)) > 0.5


def blobs(rng, size, step):
    """Smooth, or as ragged as leaves, and sometimes with bars and strands."""

    def noise(cells):
        values = Image.fromarray(rng.normal(size=(cells, cells)).astype(np.float32))
        return np.asarray(values.resize((2 * size, 2 * size), BICUBIC))

    coarse, fine = rng.integers(3, 8), max(8, int(size / step / rng.uniform(0.7, 4)))
    picture = Image.fromarray(
        noise(coarse) + rng.choice([0, 0.5, 1.5]) * coarse / fine * noise(fine) > 0
    )
    for _ in range(rng.choice([0, 0, 4])):
        ends = (rng.random(4) * 2 * size).tolist()
        ImageDraw.Draw(picture).line(
            ends, int(rng.integers(2)), round(2 * step * rng.uniform(0.7, 6))
        )
    return np.asarray(picture)


def composite(rng, folder, step, size=320):
    """The photo, and the front's alpha from 0 to 1."""
    photos, masks = (sorted((folder / part).iterdir()) for part in ("images", "masks"))
    inside = drawn_region(rng, masks, size, step) if rng.random() < 0.5 else blobs(rng, size, step)
    alpha = (inside ^ (rng.random() < 0.5)).reshape(size, 2, size, 2).mean(axis=(1, 3))
    alpha = ndimage.gaussian_filter(alpha, rng.choice([0, 0.7, 1, 2.5]) * min(1, 0.3 + step / 8))
    front, back = (texture(rng, photos, size) for _ in range(2))
    mixed = back + alpha[..., None] * (front - back) + rng.normal(0, rng.uniform(0, 3), back.shape)
    packed = io.BytesIO()
    photo = Image.fromarray(np.clip(np.rint(mixed), 0, 255).astype(np.uint8))
    photo.save(packed, "JPEG" if rng.random() < 0.5 else "BMP", quality=92)
    return Image.open(packed).convert("RGB"), alpha.astype(np.float32)


def coarse_mask(rng, alpha, step, tremor=0.0):
    """True for the front. `tremor` moves its outline, by about that many of its pixels."""
    size = [round(side / step) for side in alpha.shape]
    if tremor:
        moves = [ndimage.gaussian_filter(rng.normal(size=size), 5) for _ in range(2)]
        moves = [
            Image.fromarray((m / m.std()).astype(np.float32)).resize(alpha.shape[::-1])
            for m in moves
        ]
        places = np.indices(alpha.shape) + tremor * step * np.array(moves)
        alpha = ndimage.map_coordinates(alpha, places, order=1, mode="nearest")
    resampling = NEAREST if rng.random() < 0.5 else BOX
    return np.asarray(Image.fromarray(alpha).resize(size[::-1], resampling)) > 0.5
