"""RGBA pixels as one 32-bit number each, which NumPy moves far faster than four bytes."""

import numpy as np
from PIL import Image

from bownership.arrays import Array


def packed(photo: Image.Image) -> Array:
    """(H, W) opaque pixels."""
    pixels = np.frombuffer(photo.tobytes("raw", "RGBX"), np.uint32)
    return np.asarray(pixels | pack(np.array([0, 0, 0]), 255)).reshape(photo.size[::-1])


def pack(colours: Array, alpha: Array | int) -> Array:
    """From (..., 3) colours."""
    channels = np.empty((*colours.shape[:-1], 4), np.uint8)
    channels[..., :3], channels[..., 3] = colours, alpha
    return channels.view(np.uint32)[..., 0]


def unpacked(pixels: Array) -> Array:
    """A view with a last axis of R, G, B and A."""
    return pixels[..., None].view(np.uint8)


def as_image(pixels: Array) -> Image.Image:
    """Without a copy. Pillow resizes its four channels each on its own."""
    return Image.frombuffer("RGBX", pixels.shape[::-1], pixels, "raw", "RGBX", 0, 1)
