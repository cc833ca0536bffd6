"""Overlays from plain borders. Each border gets a band and teeth on its owner's side."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from bownership.arrays import Array

Colour = tuple[int, int, int]

SHORTEST_SIDE, LONGEST_SIDE = 960, 2400  # of an overlay's long side
LEGEND = "The band and teeth lie on the region in front."
_OVERSAMPLING = 2
_EDGE_BAND, _FAINTEST_EDGE = (255, 140, 0), 0.15
_MARK_COLOURS = {"T": (0, 114, 178), "L": (213, 94, 0)}
MARK_RADIUS, MARK_TEXT, LEGEND_SHARE = 1.9, 2.6, 1 / 32  # in bands, and of the longer side


@dataclass(frozen=True)
class Stroke:
    points: Array  # (N, 2) x, y, with the owner on the left
    colour: Colour
    owned: bool = True  # False draws the bare line


@dataclass(frozen=True)
class Mark:
    point: tuple[float, float]
    letter: str
    size: float = 1

    @property
    def colour(self) -> Colour:
        return _MARK_COLOURS.get(self.letter, (0, 0, 0))


@dataclass(frozen=True)
class Figure:
    """The shapes that show one stroke, for any renderer."""

    line: Array  # (N, 2)
    band: Array  # (N, 2) the middle of the band
    teeth: Array  # (T, 3, 2)


def region_colour(region: int) -> Colour:
    """A bright colour that is the same in every picture and differs between close ids."""
    red, green, blue = colorsys.hsv_to_rgb(region * 0.618034 % 1, 0.8, 1)
    return round(255 * red), round(255 * green), round(255 * blue)


def shade_regions(mask: Array) -> Image.Image:
    return Image.fromarray(
        (90 + mask.astype(np.uint8) * np.uint8(79) // 2).astype(np.uint8)
    ).convert("RGB")


def band_width(size: tuple[int, int], borders: int) -> float:
    """Thinner where there are very many borders."""
    return float(np.sqrt(size[0] * size[1] / max(1, borders / 400)) / 150)


def outline_figure(points: Array, width: float) -> Figure:
    """Smooth a border a little, and lay a band of `width` and teeth along its left."""
    path = points[:, 0] + 1j * points[:, 1]
    along = np.append(0, np.cumsum(np.abs(np.diff(path))))
    length = along[-1]

    def at(distances: Array) -> Array:
        return np.asarray(np.interp(distances, along, path))

    def heading(distances: Array) -> Array:
        chord = at(distances + 1.5 * width) - at(distances - 1.5 * width)
        return np.asarray(chord / np.maximum(np.abs(chord), 1e-9))

    steps = np.linspace(0, length, max(2, round(length / width * 1.5)))
    reach = np.minimum(width / 3, np.minimum(steps, length - steps))
    line = (at(steps - reach) + at(steps) + at(steps + reach)) / 3
    count = round(length / (9 * width) + 0.2)
    spots = (np.arange(count) + 0.5) * length / max(count, 1)
    teeth = at(spots)[:, None] + heading(spots)[:, None] * width * np.array([-1.4, -2.8j, 1.4])
    band = line - 0.5j * width * heading(steps)
    return Figure(*(np.stack([part.real, part.imag], axis=-1) for part in (line, band, teeth)))


def draw_overlay(
    background: Image.Image,
    size: tuple[int, int],
    strokes: Sequence[Stroke],
    marks: Sequence[Mark] = (),
    legend: str = LEGEND,
) -> Image.Image:
    """Draw strokes and marks, given in an image of `size`, with the legend underneath."""
    picture, scale = _backdrop(background, size)
    ink = Image.new("RGBA", (picture.width * _OVERSAMPLING, picture.height * _OVERSAMPLING))
    pen = ImageDraw.Draw(ink)
    width = band_width(ink.size, len(strokes))
    figures = [outline_figure(s.points * (scale * _OVERSAMPLING), width) for s in strokes]
    for stroke, figure in zip(strokes, figures, strict=True):
        if stroke.owned:
            pen.line(figure.band.ravel().tolist(), stroke.colour, max(1, round(width)), "curve")
            for tooth in figure.teeth:
                pen.polygon(tooth.ravel().tolist(), stroke.colour)
    for figure in figures:
        pen.line(figure.line.ravel().tolist(), "black", max(1, round(width / 2.5)))
    sizes = {mark.size for mark in marks}
    fonts = {size: ImageFont.load_default(max(4, MARK_TEXT * width * size)) for size in sizes}
    for mark in marks:
        centre = (mark.point[0] * scale * _OVERSAMPLING, mark.point[1] * scale * _OVERSAMPLING)
        pen.circle(centre, MARK_RADIUS * width * mark.size, mark.colour, "white", round(width / 4))
        pen.text(centre, mark.letter, "white", fonts[mark.size], "mm")
    ink = ink.reduce(_OVERSAMPLING)
    picture.paste(ink, mask=ink)
    return _add_legend(picture, legend) if legend else picture


def draw_edges(photo: Image.Image, edge: Array, orientation: Array) -> Image.Image:
    """Dark lines as strong as the edges, each with a band on the side that it faces."""
    picture, scale = _backdrop(photo, photo.size)
    if scale > 1:  # each pixel covers several of the picture's
        cells = np.ix_(*((np.arange(side) / scale).astype(int) for side in picture.size[::-1]))
        edge, orientation, scale = edge[cells], orientation[cells], 1
    y, x = np.nonzero(edge > _FAINTEST_EDGE)
    opacity = (255 * np.minimum(1, 2 * edge[y, x])).astype(np.uint8)
    toward = np.array([-np.cos(orientation[y, x]), np.sin(orientation[y, x])])
    band = np.arange(1, band_width(picture.size, 1), 0.5)
    last = np.subtract(picture.size[::-1], 1)[:, None]
    for colour, steps in ((_EDGE_BAND, band), ((0, 0, 0), [0])):
        ink = np.zeros(picture.size[::-1], np.uint8)
        for step in steps:
            points = np.array([y, x]) * scale + step * toward
            np.maximum.at(ink, tuple(np.clip(points, 0, last).astype(int)), opacity)
        picture.paste(colour, mask=Image.fromarray(ink))
    return _add_legend(picture, "The orange band lies on the side in front.")


def _backdrop(photo: Image.Image, size: tuple[int, int]) -> tuple[Image.Image, float]:
    """A paler copy to draw on, and its scale from `size`."""
    scale = np.clip(max(size), SHORTEST_SIDE, LONGEST_SIDE) / max(size)
    shown = (max(1, round(size[0] * scale)), max(1, round(size[1] * scale)))
    picture = photo.resize(shown, Image.Resampling.BICUBIC, reducing_gap=2)
    return Image.blend(picture, picture.convert("L").convert("RGB"), 0.5), scale


def _add_legend(picture: Image.Image, legend: str) -> Image.Image:
    height = int(LEGEND_SHARE * max(picture.size))
    page = Image.new("RGB", (picture.width, picture.height + height), "white")
    page.paste(picture)
    corner = (height / 2, picture.height + height / 2)
    ImageDraw.Draw(page).text(corner, legend, "black", ImageFont.load_default(0.55 * height), "lm")
    return page
