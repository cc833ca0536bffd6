"""Layered scenes of plain shapes, whose owners are known by construction."""

import numpy as np
from PIL import Image, ImageDraw

from bownership.core.example import Example
from bownership.core.targets import Targets
from bownership.geometry.borders import trace_borders


def outline(rng, size):
    """An ellipse, a blob, a rectangle, a bar or a polygon."""
    kind, turn = rng.integers(5), np.linspace(0, 2 * np.pi, 90, endpoint=False)
    if kind < 2:
        ripples = sum(
            rng.normal(0, 0.25 / k) * np.cos(k * turn + 7 * rng.random()) for k in range(2, 7)
        )
        points = np.exp(1j * turn + kind * ripples)
    elif kind < 4:
        points = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    else:
        corners = rng.integers(3, 8)
        points = np.exp(2j * np.pi * (np.arange(corners) + rng.uniform(0, 0.5, corners)) / corners)
    radii = np.sqrt(np.prod(size)) * rng.uniform(0.06, 0.3) * np.exp(rng.normal(0, 0.25, 2))
    radii *= (1.5, rng.uniform(0.08, 0.4)) if kind == 3 else (1, 1)
    angle = rng.choice([0, np.pi / 2, 7 * rng.random(), 7 * rng.random()])
    points = (points.real * radii[0] + 1j * points.imag * radii[1]) * np.exp(1j * angle)
    return np.column_stack([points.real, points.imag]) + rng.uniform(0.12, 0.88, 2) * size


def surface(rng, size, style):
    """Flat colour, or with some shading and grain."""
    values = np.broadcast_to(rng.uniform(0, 255, 3), (size[1], size[0], 3))
    if style == "flat":
        return values
    cells = (rng.integers(2, 60), rng.integers(2, 60))
    mottle = Image.fromarray(rng.normal(0, rng.uniform(0, 25), cells).astype("f4")).resize(size)
    return values + np.asarray(mottle)[..., None]


def synthetic_example(seed):
    rng = np.random.default_rng([7, seed])
    # Small ones too, since a coarse mask has steps that a large one has not.
    size = tuple((rng.choice([0.25, 0.5, 1, 1]) * rng.uniform(300, 480, 2)).astype(int).tolist())
    canvas = Image.new("L", size, 1)
    for region in range(2, rng.integers(3, 12)):
        ImageDraw.Draw(canvas).polygon(outline(rng, size).ravel().tolist(), region)
    mask, style = np.asarray(canvas), rng.choice(["flat", "flat", "mottled"])
    photo = np.zeros((*mask.shape, 3))
    for region in np.unique(mask):
        photo[mask == region] = surface(rng, size, style)[mask == region]
    photo += rng.choice([0, 0, 3, 8]) * rng.standard_normal(photo.shape)
    borders = trace_borders(mask)
    first_owns, ones = (
        1.0 * (borders.side_ids[:, 0] > borders.side_ids[:, 1]),
        np.ones(len(borders)),
    )
    picture = Image.fromarray(np.clip(photo, 0, 255).astype(np.uint8))
    return (
        Example(borders, picture, Targets(first_owns, ones, ones, 0.3 * ones))
        if len(borders)
        else None
    )
