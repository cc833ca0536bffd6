"""Random changes to a training photo."""

import io

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from bownership.arrays import Array


def warp(
    image: Image.Image, placement: Array, size: tuple[int, int], resampling: Image.Resampling
) -> Image.Image:
    """`placement` maps (x, y, 1) in the new picture to the old, both as shares of their size."""
    in_pixels = placement * np.array(image.size)[:, None] / (*size, 1)
    return image.transform(size, Image.Transform.AFFINE, in_pixels.ravel().tolist(), resampling)


def random_quality(photo: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Another exposure, colour and sharpness, and sometimes noise or compression."""
    gamma, gains = (
        np.exp(rng.normal(0, 0.2)),
        np.exp(rng.normal(0, 0.05, (3, 1)) + rng.normal(0, 0.1)),
    )
    curves = np.minimum(255, 255 * gains * np.linspace(0, 1, 256) ** gamma)
    photo = photo.point(curves.round().astype(int).ravel().tolist())
    photo = ImageEnhance.Color(photo).enhance(0 if rng.random() < 0.05 else rng.uniform(0.6, 1.4))
    if rng.random() < 0.5:
        photo = ImageEnhance.Sharpness(photo).enhance(rng.uniform(1, 2.5))
    elif rng.random() < 0.2:
        photo = photo.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.2)))
    if rng.random() < 0.1:
        noise = rng.standard_normal((photo.height, photo.width, 3), np.float32) * rng.uniform(1, 8)
        photo = Image.fromarray(np.clip(np.asarray(photo) + noise, 0, 255).astype(np.uint8))
    if rng.random() < 0.3:
        packed = io.BytesIO()
        photo.save(packed, "JPEG", quality=int(rng.integers(20, 90)))
        photo = Image.open(packed).convert("RGB")
    return photo
